kind: Scenario
about: >-
  A GitOps sync sends everything to an unpinned stable subset whose revision has shrunk. Stable grows past what the
  step asks for, since it could otherwise never be pinned, and the split comes back.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 75}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 75}, pods: {web:v1: 1, web:v2: 3}}
  - wait: 3s
  - apply: [VirtualService/web, DestinationRule/web]
  - await:
      share: {web:v1: 25, web:v2: 75}
      pods: {web:v1: 1, web:v2: 3}
      field:
        - {object: DestinationRule/web, path: '.spec.subsets[0].labels.rollouts-pod-template-hash', matches: .+}
        - {object: VirtualService/web, path: '.spec.http[0].route[1].weight', equals: 75}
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
        - setWeight: 75
        - pause: {}
