kind: Scenario
about: An invalid Rollout that loses its status must not take a revision which awaits its switch for stable.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - do: promoteFull
  - lag: {httproutes: 1.5s}
  - churn: {httproutes: 1s}
  - setImage: web:v1
  - wait: 30s
  - apply: [Service/web]
  - delete: [Service/web-preview]
  - putBack: [Service/web-preview]
  - apply: [Deployment/web]
  - run: 1
  - wait: 1s
  - run: 2
  - run: 2
  - wait: 2s
  - wait: 1s
  - run: 2
  - run: 1
  - run: 6
  - patch: {object: Rollout/web, merge: {status: null}}
  - run: 2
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
  annotations:
    trafficshift/adopt-with-steps: "true"
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis:
        templates:
        - templateName: check
      previewReplicaCount: null
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
