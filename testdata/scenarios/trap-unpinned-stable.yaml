kind: Scenario
about: >-
  A GitOps sync unpins both subsets while stable has too few pods to be pinned again. Until it has them, the next
  step neither raises the canary nor shrinks stable.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 50}, pods: {web:v1: 2, web:v2: 2}}
  - images: {web:v1: {atMost: 2}}
  - wait: 3s
  - limit: {web:v2: 75}
  - apply: [VirtualService/web, DestinationRule/web]
  - do: promote
  - hold: {pods: {web:v1: 2}, field: [{object: VirtualService/web, path: '.spec.http[0].route[1].weight', equals: 0}], for: 6s}
  - images: {web:v1: {readyAfter: 1s}}
  - await: {phase: Paused, step: 3, share: {web:v1: 25, web:v2: 75}, pods: {web:v1: 1, web:v2: 3}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets:
    - {name: stable, labels: {app: web}}
    - {name: canary, labels: {app: web}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      dynamicStableScale: true
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - pause: {}
        - setWeight: 75
        - pause: {}
