kind: Scenario
about: Stable may be a pod short when its Service is pinned away from an update that the spec has left.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - replace: [Service/web]
  - wait: 3s
  - wait: 30s
  - run: 5
  - lag: {destinationrules: 1s}
  - run: 6
  - apply: [Service/web-preview]
  - setImage: web:v1
  - delete: [Service/web-preview]
  - putBack: [Service/web-preview]
  - do: promote
  - images: {web:v1: {atMost: 1, forGood: true}}
  - refuse: {experiments: 2}
  - replace: [Service/web]
  - do: restart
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
