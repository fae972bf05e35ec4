kind: Scenario
about: On a return to the revision that stands in for a deleted stable one, the revision that is left gets no traffic.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - delete: [ReplicaSet/web-5dfb79b7ff]
  - setImage: web:v2
  - wait: 10s
  - setImage: web:v3
  - wait: 10s
  - limit: {web:v3: 0}
  - setImage: web:v2
  - await: {phase: Paused}
  - hold: {share: {web:v2: 100}, for: 40s}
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
