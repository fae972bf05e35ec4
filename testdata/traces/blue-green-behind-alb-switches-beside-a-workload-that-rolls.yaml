kind: Scenario
about: The Deployment that is never scaled down has two ReplicaSets. The switch may select the pods of both.
albSettle: 5s
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 5s
script:
  - apply: [Service/web, Service/web-preview, Ingress/web, AnalysisTemplate/check, Deployment/web, Namespace/default]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - replace: [Service/web]
  - images: {web:v3: {atMost: 1}}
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
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis:
        templates:
        - templateName: check
      prePromotionAnalysis: null
      previewReplicaCount: 1
      previewService: web-preview
      scaleDownDelaySeconds: 2
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    elbv2.k8s.aws/pod-readiness-gate-inject: enabled
  name: default
