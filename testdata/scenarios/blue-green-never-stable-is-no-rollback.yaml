kind: Scenario
about: >-
  A return to a superseded preview that still has its pods needs an approval.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused}
  - setImage: web:v3
  - await: {phase: Paused, pods: {web:v3: 3}}
  - do: promote
  - await: {phase: Healthy, share: {web:v3: 100}, pods: {web:v2: 3}}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v3: 100}}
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
