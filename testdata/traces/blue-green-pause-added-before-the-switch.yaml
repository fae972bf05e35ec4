kind: Scenario
about: Turning automatic promotion off stops a revision whose pods are still starting.
proxyLag: 2s
script:
  - images: {web:v2: {readyAfter: 20s}}
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 2s
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {autoPromotionEnabled: false}}}}}
  - hold: {share: {web:v1: 100}, for: 40s}
  - await: {phase: Paused}
  - finish: true
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: web-preview}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: check}
spec:
  metrics: [{name: check, provider: {web: {url: "http://web/check"}}}]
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
      postPromotionAnalysis: {templates: [{templateName: check}]}
