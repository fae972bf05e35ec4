kind: Scenario
about: "A push comes after the switch, and the status is lost. Nothing says that the switch was approved, so the active Service goes back to stable."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 3s
  - finish: true
  - setImage: web:v2
  - wait: 3s
  - do: promote
  - wait: 0s
  - run: 2
  - setImage: web:v3
  - patch: {object: Rollout/web, merge: {status: null}}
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
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      abortScaleDownDelaySeconds: 2
      activeService: web
      autoPromotionEnabled: false
      postPromotionAnalysis:
        templates:
        - templateName: check
      previewService: web-preview
      scaleDownDelaySeconds: 2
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
