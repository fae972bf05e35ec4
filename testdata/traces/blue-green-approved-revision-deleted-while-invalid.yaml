kind: Scenario
about: An approval outlasts the deletion of its ReplicaSet while the Rollout is invalid.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promote
  - await: {analyzing: true}
  - delete: [Service/web-preview]
  - delete: [ReplicaSet/web-84c5f745db]
  - await: {phase: Degraded, share: {web:v1: 100}}
  - apply: [Service/web-preview]
  - await: {share: {web:v2: 100}}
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
