kind: Scenario
about: >-
  An inconclusive analysis pauses and is run again, and so is one that is edited after it has passed. The progress
  deadline does not run during an analysis.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - wait: 30s
  - analysis: Inconclusive
  - await: {phase: Paused, field: [{object: Rollout/web, path: '.status.message', equals: InconclusiveAnalysisRun}]}
  - do: promote
  - analysis: Successful
  - await: {phase: Paused, field: [{object: Rollout/web, path: '.status.message', equals: BlueGreenPause}]}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {prePromotionAnalysis: {analysisRunMetadata: {labels: {edited: "yes"}}}}}}}}
  - analysis: Successful
  - await: {phase: Paused, field: [{object: Rollout/web, path: '.status.blueGreen.prePromotionAnalysisRunStatus.name', matches: -2-pre.2$}]}
  - do: promote
  - wait: 30s
  - await: {phase: Progressing, field: [{object: Rollout/web, path: '.status.message', matches: ^waiting for analysis to complete}]}
  - analysis: Error
  - await: {phase: Degraded, share: {web:v1: 100}, field: [{object: Rollout/web, path: '.status.message', matches: Blue/green post-promotion analysis phase error/failed}]}
  - do: promoteFull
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
  progressDeadlineSeconds: 10
  progressDeadlineAbort: true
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
