kind: Scenario
about: A Deployment that rolls during an adoption with steps must not open the active Service to a revision that awaits approval.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - run: 2
  - run: 2
  - wait: 1s
  - do: promote
  - run: 1
  - run: 3
  - run: 2
  - run: 5
  - deny: [replicasets]
  - apply: [Service/web-preview]
  - run: 5
  - patch: {object: Deployment/web, merge: {spec: {template: {metadata: {labels: {release: null}}}}}}
  - run: 4
  - scale: 6
  - wait: 3s
  - run: 3
  - cut: 1
  - run: 6
  - cut: 3
  - setImage: web:v2
  - run: 4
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
  annotations:
    trafficshift/adopt-with-steps: "true"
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
      autoPromotionSeconds: 3
      postPromotionAnalysis: null
      prePromotionAnalysis: null
      previewReplicaCount: 1
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
