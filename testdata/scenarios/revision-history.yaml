kind: Scenario
about: ReplicaSets past revisionHistoryLimit are deleted, oldest first.
script:
  - apply: all
  - await: {phase: Healthy}
  - wait: 1s
  - setImage: web:v2
  - await: {phase: Healthy, pods: {web:v1: 0}}
  - await:
      field:
        - {object: ReplicaSet/web-old, path: '.spec.replicas', equals: 0}
  - setImage: web:v3
  - await:
      phase: Healthy
      field:
        - {object: ReplicaSet/web-old, path: '.spec', absent: true}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-old
  labels: {app: web, rollouts-pod-template-hash: old}
  annotations: {rollout.argoproj.io/revision: "1"}
spec:
  replicas: 1
  selector: {matchLabels: {app: web, rollouts-pod-template-hash: old}}
  template:
    metadata: {labels: {app: web, rollouts-pod-template-hash: old}}
    spec: {containers: [{name: web, image: "web:v1"}]}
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
  revisionHistoryLimit: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary: {}
