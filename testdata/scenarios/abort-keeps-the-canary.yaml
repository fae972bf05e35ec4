kind: Scenario
about: With abortScaleDownDelaySeconds of 0 the aborted pods stay, without traffic, until a new revision comes.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - do: abort
  - await: {phase: Degraded, share: {web:v1: 100}}
  - hold: {share: {web:v1: 100}, pods: {web:v2: 2}, for: 6s}
  - setImage: web:v3
  - await: {phase: Paused, pods: {web:v2: 0, web:v3: 2}}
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
      abortScaleDownDelaySeconds: 0
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - pause: {}
