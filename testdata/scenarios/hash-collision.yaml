kind: Scenario
about: The ReplicaSet's name is taken by something else, so the Rollout counts a collision and uses another.
script:
  - apply: all
  - await:
      phase: Healthy
      share: {web:v1: 100}
      field:
        - {object: Rollout/web, path: '.status.collisionCount', equals: 1}
        - {object: ReplicaSet/web-5dfb79b7ff, path: '.metadata.ownerReferences', absent: true}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web-5dfb79b7ff}
spec:
  replicas: 0
  selector: {matchLabels: {app: other}}
  template:
    metadata: {labels: {app: other}}
    spec: {containers: [{name: web, image: "other:v1"}]}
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
