kind: Scenario
about: The stable and canary Services always have a ready pod, also while the last stable one goes.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - await: {request: {via: Service/web-stable}, share: {web:v1: 100}}
  - await: {request: {via: Service/web-canary}, share: {web:v2: 100}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 4}}
  - await: {request: {via: Service/web-stable}, share: {web:v2: 100}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-stable}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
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
      stableService: web-stable
      canaryService: web-canary
      steps:
        - setWeight: 50
        - pause: {}
