kind: Scenario
about: With no surge, old pods make room first. An abort and a third version keep to the same bounds.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - do: abort
  - await: {phase: Degraded, pods: {web:v1: 4, web:v2: 0}}
  - do: retry
  - await: {phase: Paused, pods: {web:v1: 2, web:v2: 2}}
  - setImage: web:v3
  - await: {phase: Paused, pods: {web:v1: 2, web:v2: 0, web:v3: 2}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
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
      maxSurge: 0
      maxUnavailable: 1
      steps:
        - setWeight: 50
        - pause: {}
