kind: Scenario
about: >-
  An update with no gates does not switch while spec.paused is set.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - do: pause
  - setImage: web:v2
  - hold: {share: {web:v1: 100}, for: 10s}
  - do: resume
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
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
