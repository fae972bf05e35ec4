kind: Scenario
about: >-
  A status as upstream leaves it, in the pause and then after the switch, moves no Service and starts no second
  analysis.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - analysis: Successful
  - await: {phase: Paused}
  - patch: {object: Rollout/web, merge: {status: {conditions: null}}}
  - handover: true
  - hold: {share: {web:v1: 100}, pods: {web:v1: 3, web:v2: 3}, for: 5s}
  - await: {phase: Paused}
  - do: promote
  - await: {share: {web:v2: 100}, field: [{object: Rollout/web, path: '.status.blueGreen.postPromotionAnalysisRunStatus.name', matches: -post}]}
  - wait: 1s
  - patch: {object: Rollout/web, merge: {status: {conditions: null, blueGreen: {scaleUpPreviewCheckPoint: null}}}}
  - handover: true
  - hold: {share: {web:v2: 100}, pods: {web:v1: 3, web:v2: 3}, field: [{object: Rollout/web, path: '.status.blueGreen.postPromotionAnalysisRunStatus.name', matches: -2-post$}], for: 5s}
  - analysis: Successful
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
      postPromotionAnalysis: {templates: [{templateName: smoke}]}
