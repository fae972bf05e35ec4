kind: Scenario
about: >-
  A version is promoted, and the next is aborted after its switch. Neither Service loses a request.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, request: {via: Service/web-preview}, share: {web:v2: 100}}
  - do: promote
  - analysis: Successful
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}}
  - setImage: web:v3
  - await: {phase: Paused, share: {web:v2: 100}}
  - do: promote
  - await: {share: {web:v3: 100}, field: [{object: Rollout/web, path: '.status.blueGreen.postPromotionAnalysisRunStatus.name', matches: -post}]}
  - do: abort
  - await: {phase: Degraded, share: {web:v2: 100}, pods: {web:v2: 2, web:v3: 0}}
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
  replicas: 2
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
      postPromotionAnalysis: {templates: [{templateName: smoke}]}
