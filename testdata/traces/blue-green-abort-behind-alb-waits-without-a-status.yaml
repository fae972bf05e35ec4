kind: Scenario
about: With no status, only the mark on the active Service says that the pods of stable have yet to register.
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
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 2s
  - wait: 2s
  - wait: 3s
  - run: 3
  - run: 1
  - lag: {replicasets: 1.5s}
  - churn: {replicasets: 1s}
  - patch: {object: Rollout/web, merge: {status: null}}
  - do: abort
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  progressDeadlineAbort: true
  replicas: 50
  rollbackWindow:
    revisions: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: true
      autoPromotionSeconds: 3
      postPromotionAnalysis:
        templates:
        - templateName: check
      prePromotionAnalysis: null
      previewMetadata:
        labels:
          role: preview
      previewReplicaCount: 1
      previewService: web-preview
      scaleDownDelayRevisionLimit: 1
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
