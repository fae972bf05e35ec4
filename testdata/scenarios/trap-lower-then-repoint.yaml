kind: Scenario
about: >-
  A third revision, allowed 25%, arrives while the canary subset has 50%. The subset is repointed only when no proxy
  can still have the 50%, also after a GitOps sync has put that weight back.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, step: 1}
  - do: promote
  - await: {phase: Paused, step: 3, share: {web:v2: 50}}
  - wait: 3s
  - limit: {web:v3: 25}
  - setImage: web:v3
  - wait: 1500ms
  - apply: [VirtualService/web]
  - await: {phase: Paused, step: 1, share: {web:v1: 75, web:v3: 25}, pods: {web:v2: 0}}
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
        - {destination: {host: web, subset: stable}, weight: 50}
        - {destination: {host: web, subset: canary}, weight: 50}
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
      scaleDownDelaySeconds: 2
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 25
        - pause: {}
        - setWeight: 50
        - pause: {}
