kind: Scenario
about: A new revision does not call off a restart whose time has not come.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - patch: {object: Rollout/web, merge: {spec: {restartAt: "2099-01-01T00:00:00Z"}}}
  - setImage: web:v2
  - await:
      pods: {web:v1: 0, web:v2: 1}
      field:
        - {object: Rollout/web, path: '.status.restartedAt', absent: true}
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
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary: {}
