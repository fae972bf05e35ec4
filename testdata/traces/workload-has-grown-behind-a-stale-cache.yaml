kind: Scenario
about: A workload whose new pods the cache does not show is not shrunk before the active Service has settled.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - run: 3
  - lag: {ingresses: 1s}
  - run: 4
  - run: 5
  - do: pause
  - wait: 2s
  - run: 5
  - wait: 30s
  - stall: {replicasets: 3s}
  - run: 5
  - run: 5
  - scale: 3
  - run: 6
  - run: 1
  - run: 4
  - patch: {object: Service/web, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web]
  - do: abort
  - replace: [Deployment/web]
  - refuse: {replicasets: 2}
  - patch: {object: Rollout/web, merge: {status: null}}
  - wait: 1s
  - replace: [Service/web]
  - wait: 1s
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
  replicas: 3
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
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis:
        templates:
        - templateName: check
      previewReplicaCount: null
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
