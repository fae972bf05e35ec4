kind: Scenario
about: "A Rollout is deleted while the cache still shows its workload without a ready pod. The finalizer stays."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - do: promote
  - wait: 3s
  - lag: {replicasets: 1s}
  - wait: 2s
  - refuse: {replicasets: 2}
  - analysis: Successful
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/blueGreen/previewService, value: misweb-preview}]}
  - wait: 2s
  - scale: 1
  - delete: [ReplicaSet/web-74688db986]
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {autoPromotionEnabled: false, autoPromotionSeconds: 0, postPromotionAnalysis: null, prePromotionAnalysis: null, previewReplicaCount: 1}}}}}
  - replace: [Deployment/web]
  - run: 1
  - wait: 1s
  - {delete: [Rollout/web], cascade: background}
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
  annotations:
    trafficshift/adopt-with-steps: "true"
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
      previewReplicaCount: null
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: progressively
