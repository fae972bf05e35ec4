kind: Scenario
about: >-
  spec.paused keeps both Services where they are while the pods grow, and a promote before the pause approves nothing.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - do: pause
  - setImage: web:v2
  - await: {pods: {web:v2: 3}}
  - hold: {request: {via: Service/web-preview}, share: {web:v1: 100}, for: 5s}
  - hold: {share: {web:v1: 100}, for: 1s}
  - do: promote
  - await: {phase: Paused, field: [{object: Rollout/web, path: '.status.message', equals: BlueGreenPause}]}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {autoPromotionEnabled: true}}}}}
  - do: pause
  - hold: {share: {web:v1: 100}, for: 5s}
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
      autoPromotionEnabled: false
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
