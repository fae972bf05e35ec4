kind: Scenario
about: An active Service that is deleted and put back keeps its switch, though the Rollout is paused.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promote
  - await: {share: {web:v2: 100}}
  - wait: 1s
  - images: {web:v1: {atMost: 3}}
  - delete: [Service/web]
  - wait: 1s
  - apply: [Service/web]
  - do: pause
  - await: {phase: Paused, share: {web:v2: 100}}
  - hold: {share: {web:v2: 100}, for: 5s}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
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
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: false
      postPromotionAnalysis: {templates: [{templateName: check}]}
