kind: Scenario
about: The status and the only ReplicaSet are lost while the active Service is misnamed. Its mark leads to it, and it goes back to the workload.
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, Ingress/web, AnalysisTemplate/check, Deployment/web]
  - apply: [Rollout/web]
  - wait: 30s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/blueGreen/activeService, value: misweb}]}
  - delete: [ReplicaSet/web-74688db986]
  - patch: {object: Rollout/web, merge: {status: null}}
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web
            port:
              number: 80
        path: /
        pathType: Prefix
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
      postPromotionAnalysis: null
      prePromotionAnalysis: null
      previewReplicaCount: null
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
