kind: Scenario
about: "A revision has the active Service only because stable is dead, and is replaced. Stable takes it back when it has recovered."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - do: promote
  - do: promoteFull
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {blueGreen: {activeService: web, previewService: web-preview, autoPromotionEnabled: false}}}]}
  - setImage: web:v3
  - run: 1
  - wait: 30s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {blueGreen: {activeService: web, previewService: web-preview, autoPromotionEnabled: false}}}]}
  - run: 6
  - apply: [Service/web-preview]
  - do: promote
  - images: {web:v1: {never: true}}
  - stall: {virtualservices: 1s}
  - setImage: web:v2
  - replace: [Service/web]
  - apply: [Service/web-preview]
  - wait: 3s
  - finish: true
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: false
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis: null
      previewReplicaCount: null
      previewService: web-preview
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
