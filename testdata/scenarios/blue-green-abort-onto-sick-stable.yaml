kind: Scenario
about: >-
  An abort leaves requests and pods with the new version while stable is dead, and lands when stable is back, although
  the Rollout is paused and the preview Service is gone.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {share: {web:v2: 100}, field: [{object: Rollout/web, path: '.status.blueGreen.postPromotionAnalysisRunStatus.name', matches: -post}]}
  - images: {web:v1: {never: true}}
  - await: {pods: {web:v1: 0}}
  - do: abort
  - hold: {share: {web:v2: 100}, pods: {web:v2: 4}, for: 10s}
  - do: pause
  - delete: [Service/web-preview]
  - images: {web:v1: {readyAfter: 1s}}
  - await: {share: {web:v1: 100}, within: 4s}
  - apply: [Service/web-preview]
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
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  metrics:
    - name: smoke
      provider: {job: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: smoke, image: "smoke:v1"}]}}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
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
      postPromotionAnalysis: {templates: [{templateName: smoke}]}
