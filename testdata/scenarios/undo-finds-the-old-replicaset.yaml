kind: Scenario
about: >-
  An undo writes the template with the server's defaults, so its hash is new. The old ReplicaSet is used all the same.
script:
  - apply: [ReplicaSet/web-old, Service/web, Rollout/web]
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Healthy, pods: {web:v1: 0, web:v2: 2}}
  - patch:
      object: Rollout/web
      merge:
        spec:
          template:
            spec:
              containers: [{name: web, image: "web:v1", imagePullPolicy: IfNotPresent, terminationMessagePolicy: File}]
              dnsPolicy: ClusterFirst
              securityContext: {}
  - await:
      phase: Healthy
      pods: {web:v1: 2, web:v2: 0}
      field:
        - {object: Rollout/web, path: '.status.stableRS', equals: old}
        - {object: ReplicaSet/web-old, path: '.metadata.annotations.rollout\.argoproj\.io/revision-history', equals: "1"}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-old
  labels: {app: web, rollouts-pod-template-hash: old}
  annotations: {rollout.argoproj.io/revision: "1"}
spec:
  replicas: 2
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
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary: {}
