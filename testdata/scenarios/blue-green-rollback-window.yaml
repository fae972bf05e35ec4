kind: Scenario
about: >-
  A return to a version that has lost its pods needs an approval, unless it is within rollbackWindow. A fast rollback
  skips the analyses even if its pods are slow.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promoteFull
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}}
  - setImage: web:v1
  - await: {phase: Paused, share: {web:v2: 100}}
  - patch: {object: Rollout/web, merge: {spec: {rollbackWindow: {revisions: 1}}}}
  - await: {phase: Healthy, share: {web:v1: 100}}
  - patch: {object: Rollout/web, merge: {spec: {rollbackWindow: null, strategy: {blueGreen: {scaleDownDelaySeconds: 20}}}}}
  - setImage: web:v3
  - await: {phase: Paused}
  - do: promoteFull
  - await: {phase: Healthy, share: {web:v3: 100}}
  - images: {web:v1: {atMost: 2}}
  - wait: 2s
  - setImage: web:v1
  - hold: {share: {web:v3: 100}, for: 30s}
  - images: {web:v1: {readyAfter: 1s}}
  - await: {phase: Healthy, share: {web:v1: 100}}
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
