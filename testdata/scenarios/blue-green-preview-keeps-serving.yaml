kind: Scenario
about: >-
  The preview Service stays on stable until the new version has a ready pod, also with a previewReplicaCount of 0, and
  goes back on an abort.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - images: {web:v2: {readyAfter: 8s}}
  - setImage: web:v2
  - hold: {request: {via: Service/web-preview}, share: {web:v1: 100}, for: 7s}
  - await: {phase: Paused, request: {via: Service/web-preview}, share: {web:v2: 100}}
  - do: abort
  - await: {request: {via: Service/web-preview}, share: {web:v1: 100}, pods: {web:v2: 0}}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {previewReplicaCount: 0}}}}}
  - do: retry
  - await: {phase: Paused, request: {via: Service/web-preview}, share: {web:v1: 100}, pods: {web:v2: 0}}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}}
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
metadata: {name: web-preview}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    blueGreen:
      activeService: web
      previewService: web-preview
      autoPromotionEnabled: false
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
