kind: Scenario
about: A missing preview Service does not keep the active one on a revision that was deleted.
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - await: {analyzing: true}
  - wait: 3s
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {previewService: missing}}}}}
  - wait: 3s
  - delete: [ReplicaSet/web-68df55c7bf]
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
