kind: Scenario
about: >-
  If every new pod dies after the switch, stable takes the requests until they are all back.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {share: {web:v2: 100}, field: [{object: Rollout/web, path: '.status.blueGreen.postPromotionAnalysisRunStatus.name', matches: -post}]}
  - images: {web:v2: {never: true}}
  - await: {share: {web:v1: 100}, within: 5s}
  - images: {web:v2: {readyAfter: 1s}}
  - await: {share: {web:v2: 100}}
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
      postPromotionAnalysis: {templates: [{templateName: smoke}]}
