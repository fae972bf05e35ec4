kind: Scenario
about: >-
  A checkpoint that upstream has left from an earlier revision passes neither the analysis nor the pause. No analysis
  starts before all the pods are ready.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - images: {web:v2: {atMost: 2}}
  - setImage: web:v2
  - hold: {field: [{object: Rollout/web, path: '.status.blueGreen.prePromotionAnalysisRunStatus', absent: true}], for: 10s}
  - images: {web:v2: {readyAfter: 1s}}
  - wait: 5s
  - patch: {object: Rollout/web, merge: {status: {blueGreen: {scaleUpPreviewCheckPoint: true}}}}
  - hold: {share: {web:v1: 100}, for: 3s}
  - analysis: Successful
  - await: {phase: Paused}
  - patch: {object: Rollout/web, merge: {status: {blueGreen: {scaleUpPreviewCheckPoint: true}}}}
  - hold: {phase: Paused, share: {web:v1: 100}, for: 3s}
  - do: promote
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
      prePromotionAnalysis: {templates: [{templateName: smoke}]}
