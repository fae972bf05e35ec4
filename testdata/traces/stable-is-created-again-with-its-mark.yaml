kind: Scenario
about: A stable ReplicaSet that is created again is known as stable, although the status is lost at once.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - images: {web:v1: {never: true}}
  - setImage: web:v1
  - run: 2
  - run: 4
  - delete: [ReplicaSet/web-7c97bfd96b]
  - cut: 4
  - stall: {rollouts: 1s}
  - lag: {virtualservices: 1.5s}
  - churn: {virtualservices: 1s}
  - apply: [Service/web-preview]
  - run: 1
  - run: 4
  - lag: {rollouts: 1.5s}
  - churn: {rollouts: 1s}
  - apply: [Service/web]
  - patch: {object: Rollout/web, merge: {status: null}}
  - wait: 3s
  - wait: 5s
  - run: 1
  - images: {web:v2: {}}
  - lag: {virtualservices: 1s}
  - do: restart
  - run: 6
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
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
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis:
        templates:
        - templateName: check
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
