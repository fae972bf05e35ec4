kind: Scenario
about: >-
  Without steps the pods are replaced as a Deployment would, and never fewer than maxUnavailable allows are ready.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 4}}
  - await:
      field:
        - {object: Rollout/web, path: '.status.currentStepIndex', absent: true}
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
    canary: {}
