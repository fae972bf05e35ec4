kind: Scenario
about: Stable may be a pod short when its Service is pinned away from a revision whose switch is not approved yet.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - images: {web:v2: {never: true}}
  - wait: 2s
  - run: 2
  - run: 1
  - run: 1
  - run: 1
  - run: 2
  - run: 2
  - do: promote
  - run: 1
  - refuse: {deployments: 2}
  - images: {web:v1: {atMost: 1, forGood: true}}
  - delete: [Service/web]
  - putBack: [Service/web]
  - run: 1
  - wait: 2s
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
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis: null
      previewReplicaCount: 1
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
