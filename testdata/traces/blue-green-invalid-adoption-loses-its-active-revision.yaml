kind: Scenario
about: The active Service goes back to the workload when its revision is deleted while the adoption is invalid.
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - await: {analyzing: true}
  - wait: 3s
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {maxUnavailable: "x"}}}}}
  - wait: 3s
  - delete: [ReplicaSet/web-74688db986]
  - wait: 3s
  - await: {share: {web:v1: 100}, within: 8s}
  - wait: 10s
  - replace: [Rollout/web]
  - finish: true
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-preview}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: check}
spec: {metrics: [{name: check, provider: {web: {url: "http://web/check"}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
  annotations: {trafficshift/adopt-with-steps: "true"}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}
  strategy:
    blueGreen:
      activeService: web
      previewService: web-preview
      postPromotionAnalysis: {templates: [{templateName: check}]}
