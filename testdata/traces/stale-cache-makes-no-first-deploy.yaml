kind: Scenario
about: After a lost status, a stable ReplicaSet that the cache lacks still protects the steps.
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
  - wait: 2s
  - lag: {replicasets: 1.5s}
  - delete: [ReplicaSet/web-7c97bfd96b]
  - wait: 2s
  - patch: {object: Rollout/web, merge: {status: null}}
  - wait: 1s
  - setImage: web:v3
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
  replicas: 50
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - setWeight: 100
      - analysis:
          templates:
          - templateName: check
      - pause: {}
      - analysis:
          templates:
          - templateName: check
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
