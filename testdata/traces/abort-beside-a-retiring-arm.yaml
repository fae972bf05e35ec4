kind: Scenario
about: An abort with no router does not wait for a write to an arm that is retiring.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, AnalysisTemplate/check, Deployment/web]
  - apply: [Rollout/web]
  - wait: 2s
  - putBack: [Service/web]
  - lag: {replicasets: 1.5s}
  - churn: {replicasets: 1s}
  - replace: [Deployment/web]
  - do: abort
  - wait: 6s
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
  annotations:
    trafficshift/adopt-with-steps: "true"
  name: web
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - setWeight: 50
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
