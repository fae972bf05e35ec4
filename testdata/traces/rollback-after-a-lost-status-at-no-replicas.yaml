kind: Scenario
about: A stable revision that never had pods is followed by a lost status and a rollback. The earlier one has its mark, and needs no analysis.
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - wait: 1s
  - scale: 0
  - delete: [ReplicaSet/web-68df55c7bf]
  - do: promoteFull
  - wait: 30s
  - patch: {object: Rollout/web, merge: {status: null}}
  - setImage: web:v1
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
---
apiVersion: v1
kind: Service
metadata:
  name: web-preview
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: check
spec:
  metrics:
  - name: check
    provider:
      web:
        url: http://web/check
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v1
        name: web
        ports:
        - containerPort: 80
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 1
  rollbackWindow:
    revisions: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis:
        templates:
        - templateName: check
      prePromotionAnalysis: null
      previewReplicaCount: null
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
