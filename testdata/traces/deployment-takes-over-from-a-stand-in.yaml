kind: Scenario
about: With the stable ReplicaSet gone, the Deployment takes the traffic from an unapproved revision although it is one pod short.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - wait: 30s
  - deny: [replicasets]
  - setImage: web:v3
  - run: 4
  - wait: 1s
  - wait: 3s
  - refuse: {virtualservices: 2}
  - wait: 1s
  - do: retry
  - apply: [Service/web]
  - images: {web:v1: {atMost: 1, forGood: true}}
  - patch: {object: Rollout/web, merge: {status: null}}
  - run: 3
  - run: 6
  - run: 6
  - delete: [ReplicaSet/web-74688db986]
  - lag: {pods: 1s}
  - apply: [Deployment/web]
  - wait: 5s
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
  replicas: 2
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
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: false
      autoPromotionSeconds: 0
      postPromotionAnalysis:
        templates:
        - templateName: check
      prePromotionAnalysis:
        templates:
        - templateName: check
      previewReplicaCount: 5
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
