kind: Scenario
about: >-
  Only the newest replaced revision waits out its delay, and it does not grow. An aborted one is kept for good by a
  delay of 0.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Healthy, share: {web:v2: 100}}
  - setImage: web:v3
  - await: {phase: Healthy, share: {web:v3: 100}, pods: {web:v1: 0, web:v2: 3}, within: 15s}
  - scale: 4
  - await: {pods: {web:v2: 3, web:v3: 4}}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {autoPromotionEnabled: false, scaleDownDelaySeconds: 0}}}}}
  - await: {pods: {web:v2: 0}, within: 5s}
  - setImage: web:v4
  - await: {phase: Paused}
  - do: abort
  - hold: {pods: {web:v4: 4}, share: {web:v3: 100}, for: 60s}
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
      scaleDownDelaySeconds: 600
      scaleDownDelayRevisionLimit: 1
      abortScaleDownDelaySeconds: 0
