kind: Scenario
about: The Rollout does not name the Ingress, so no guard can tell that it has been created.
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
  - wait: 3s
  - delete: [Ingress/web]
  - putBack: [Ingress/web]
  - setImage: web:v3
  - lag: {ingresses: 1.5s}
  - scale: 1
  - apply: [Ingress/web]
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{setWeight: 100}, {analysis: {templates: [{templateName: check}]}}]}}}}}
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
  replicas: 3
  rollbackWindow:
    revisions: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryMetadata:
        labels:
          role: canary
      steps:
      - pause:
          duration: 3
      - analysis:
          templates:
          - templateName: check
      - setWeight: 75
      - setWeight: 0
      - plugin:
          name: fail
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
