kind: Scenario
about: >-
  A fix for a dead stable version still needs its approval, and then takes the requests with its first ready pod.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - images: {web:v1: {never: true}, web:v2: {atMost: 1}}
  - setImage: web:v2
  - await: {phase: Paused, field: [{object: Rollout/web, path: '.status.message', matches: unanswered}]}
  - do: promote
  - await: {share: {web:v2: 100}, within: 10s}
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
