kind: Scenario
about: A revision that the active Service selects without an approval still needs one after its ReplicaSet was deleted while the Rollout was invalid.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promote
  - await: {analyzing: true}
  - images: {web:v1: {never: true}}
  - do: abort
  - wait: 3s
  - do: retry
  - await: {phase: Paused}
  - delete: [Service/web-preview]
  - delete: [ReplicaSet/web-84c5f745db]
  - wait: 3s
  - apply: [Service/web-preview]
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
      autoPromotionEnabled: false
      postPromotionAnalysis: {templates: [{templateName: check}]}
