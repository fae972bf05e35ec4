kind: Scenario
about: >-
  An approval outlasts a missing pod, but neither a new revision nor an abort.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - images: {web:v2: {atMost: 2}, web:v3: {atMost: 2}}
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promote
  - wait: 2s
  - hold: {phase: Progressing, share: {web:v1: 100}, field: [{object: Rollout/web, path: '.status.blueGreen.scaleUpPreviewCheckPoint', equals: true}], for: 5s}
  - setImage: web:v3
  - await: {phase: Paused, pods: {web:v3: 1}}
  - do: promote
  - await: {pods: {web:v3: 2}}
  - do: abort
  - await: {phase: Degraded}
  - images: {web:v3: {readyAfter: 1s}}
  - do: retry
  - await: {phase: Paused, share: {web:v1: 100}, pods: {web:v3: 1}}
  - finish: true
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
      previewReplicaCount: 1
