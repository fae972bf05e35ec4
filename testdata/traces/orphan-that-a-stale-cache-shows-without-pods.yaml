kind: Scenario
about: No lane is unpinned onto an orphaned revision whose pods the cache does not show yet.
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
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 5
  - setImage: web:v3
  - cut: 2
  - run: 2
  - stall: {replicasets: 3s}
  - wait: 2s
  - {delete: [Rollout/web], cascade: orphan}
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
  minReadySeconds: 3
  replicas: 7
  rollbackWindow:
    revisions: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeMetadata:
        labels:
          role: active
      activeService: web
      autoPromotionEnabled: true
      autoPromotionSeconds: 3
      maxUnavailable: 1
      postPromotionAnalysis: null
      prePromotionAnalysis: null
      previewMetadata:
        labels:
          role: preview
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
