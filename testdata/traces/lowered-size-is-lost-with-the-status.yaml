kind: Scenario
about: Only the status had the lower replicas, and both are removed. The ReplicaSets still tell the earlier size, which is kept.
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
  - apply: all
  - finish: true
  - setImage: web:v2
  - lag: {replicasets: 1s}
  - wait: 5s
  - scale: 4
  - run: 3
  - delete: [ReplicaSet/web-78f5cdf87f]
  - patch: {object: Rollout/web, merge: {status: null}}
  - patch: {object: Rollout/web, merge: {spec: {replicas: null}}}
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
  minReadySeconds: 3
  replicas: 50
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - setWeight: 50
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
