kind: Scenario
about: A stable Service that is missing is not taken for an unpinned one, which would keep the controller busy for ever.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 5
  - wait: 1s
  - delete: [Service/web]
  - putBack: [Service/web]
  - wait: 1s
  - scale: 2
  - delete: [Service/web-preview]
  - putBack: [Service/web-preview]
  - scale: 4
  - run: 2
  - refuse: {deployments: 2}
  - wait: 30s
  - do: retry
  - images: {web:v2: {atMost: 3, forGood: true}}
  - images: {web:v1: {}}
  - stall: {ingresses: 5s}
  - images: {web:v2: {}}
  - images: {web:v2: {}}
  - images: {web:v2: {readyAfter: 0s}}
  - wait: 1s
  - run: 5
  - do: promote
  - run: 6
  - run: 6
  - wait: 30s
  - do: abort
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
  replicas: 7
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
      previewReplicaCount: 0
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
