kind: Scenario
about: Going back to the revision that stands in for a deleted stable is a rollback.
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
  - wait: 5s
  - scale: 5
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
  - delete: [ReplicaSet/web-7c97bfd96b]
  - wait: 1s
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: null}}}}}}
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
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      maxUnavailable: 1
      steps:
      - setWeight: 10
      - setWeight: 50
      - setWeight: 100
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
