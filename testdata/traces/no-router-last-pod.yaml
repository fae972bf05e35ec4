kind: Scenario
about: >-
  With maxUnavailable as large as replicas, the last ready pod must stay while there is room to surge.
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 2s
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
      maxUnavailable: 1
      steps:
      - setWeight: 0
      - setWeight: 75
      - setWeight: 50
      - setWeight: 100
      - setWeight: 0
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
