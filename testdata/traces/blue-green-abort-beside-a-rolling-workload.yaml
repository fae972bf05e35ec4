kind: Scenario
about: An abort takes the pods of a revision that the active Service cannot leave out, whatever is wrong with the preview Service.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - run: 4
  - run: 3
  - apply: [Service/web]
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {autoPromotionEnabled: false, autoPromotionSeconds: 0, postPromotionAnalysis: null, prePromotionAnalysis: null, previewReplicaCount: 1}}}}}
  - do: pause
  - cut: 3
  - do: resume
  - do: promote
  - setImage: web:v2
  - setImage: web:v3
  - run: 5
  - lag: {virtualservices: 1s}
  - patch: {object: Service/web-preview, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-preview]
  - apply: [Deployment/web]
  - run: 1
  - refuse: {destinationrules: 2}
  - run: 5
  - images: {web:v3: {readyAfter: 6s}}
  - do: abort
  - images: {web:v2: {never: true}}
  - setImage: web:v3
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
      autoPromotionEnabled: false
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis:
        templates:
        - templateName: check
      previewReplicaCount: 0
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: progressively
