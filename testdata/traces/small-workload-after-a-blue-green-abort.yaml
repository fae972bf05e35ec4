kind: Scenario
about: After an abort with the stable ReplicaSet gone, the traffic gets its pods although a smaller workload is there.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - apply: [Service/web]
  - run: 1
  - run: 1
  - run: 1
  - wait: 2s
  - run: 2
  - deny: [pods]
  - lag: {virtualservices: 1.5s}
  - churn: {virtualservices: 1s}
  - run: 5
  - lag: {experiments: 1s}
  - lag: {destinationrules: 1s}
  - do: abort
  - wait: 30s
  - run: 6
  - scale: 2
  - setImage: web:v2
  - delete: [ReplicaSet/web-74688db986]
  - run: 1
  - setImage: web:v2
  - run: 3
  - run: 4
  - run: 6
  - run: 1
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
    scaleDown: never
