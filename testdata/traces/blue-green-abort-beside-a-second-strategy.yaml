kind: Scenario
about: A blue-green update can be aborted after a merge has left a canary strategy beside it.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promote
  - await: {analyzing: true}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {}}}}}
  - hold: {share: {web:v2: 100}, for: 3s}
  - await: {phase: Degraded, field: [{object: Rollout/web, path: .status.message, matches: has both canary and blueGreen}]}
  - do: abort
  - await: {share: {web:v1: 100}, within: 1s}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: null}}}}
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
      autoPromotionEnabled: false
      postPromotionAnalysis: {templates: [{templateName: check}]}
