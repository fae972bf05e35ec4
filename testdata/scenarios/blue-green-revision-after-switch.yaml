kind: Scenario
about: >-
  A revision that arrives during the post-promotion analysis leaves the active Service where it is. What is active
  follows spec.replicas, and an abort goes back to stable.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promote
  - await: {share: {web:v2: 100}, field: [{object: Rollout/web, path: '.status.blueGreen.postPromotionAnalysisRunStatus.name', matches: -post}]}
  - setImage: web:v3
  - await: {phase: Paused, pods: {web:v3: 3}}
  - scale: 4
  - await: {share: {web:v2: 100}, pods: {web:v1: 4, web:v2: 4, web:v3: 4}}
  - do: abort
  - await: {share: {web:v1: 100}, pods: {web:v1: 4, web:v2: 0, web:v3: 0}}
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
      autoPromotionEnabled: false
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      postPromotionAnalysis: {templates: [{templateName: smoke}]}
