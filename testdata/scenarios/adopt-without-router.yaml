kind: Scenario
about: Without a router the Deployment loses a pod for each new one that is ready.
script:
  - apply: [Service/web, Deployment/web]
  - await: {pods: {web:v1: 4}}
  - images: {web:v1: {atMost: 5}}
  - apply: [Rollout/web]
  - await:
      phase: Healthy
      pods: {web:v1: 4}
      field:
        - {object: Deployment/web, path: '.spec.replicas', equals: 0}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: progressively}
  selector: {matchLabels: {app: web}}
  strategy:
    canary:
      steps:
        - setWeight: 50
        - pause: {}
