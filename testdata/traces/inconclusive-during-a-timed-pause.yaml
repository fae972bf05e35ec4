kind: Scenario
about: >-
  An inconclusive analysis outlasts a timed pause, and the status must name it as the reason.
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 2
  - cut: 3
  - wait: 1s
  - refuse: {destinationrules: 2}
  - lag: {services: 1s}
  - setImage: web:v2
  - analysis: Inconclusive
  - run: 4
  - wait: 5s
  - await: {field: [{object: Rollout/web, path: .status.message, equals: InconclusiveAnalysisRun}]}
  - lag: {destinationrules: 1s}
  - run: 5
  - setImage: web:v3
  - setImage: web:v2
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
    canary:
      analysis:
        templates:
        - templateName: check
      steps:
      - pause:
          duration: 3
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
