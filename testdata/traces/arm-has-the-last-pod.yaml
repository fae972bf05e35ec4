kind: Scenario
about: >-
  Without a router, an ended arm must keep the only ready pod behind the Service.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - apply: [Service/web]
  - lag: {rollouts: 1s}
  - wait: 1s
  - do: restart
  - apply: [Service/web]
  - do: promote
  - lag: {rollouts: 1s}
  - run: 6
  - wait: 3s
  - wait: 1s
  - replace: [Service/web]
  - lag: {deployments: 1s}
  - run: 2
  - wait: 3s
  - scale: 1
  - lag: {rollouts: 1s}
  - stall: {virtualservices: 3s}
  - images: {web:v1: {atMost: 1}}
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
  replicas: 7
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - analysis:
          templates:
          - templateName: check
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
      - analysis:
          templates:
          - templateName: check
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
