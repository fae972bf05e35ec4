kind: Scenario
about: An arm keeps the only ready pod while the stable ReplicaSet is being created again.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - lag: {virtualservices: 1s}
  - run: 3
  - run: 5
  - wait: 30s
  - setImage: web:v1
  - delete: [ReplicaSet/web-68df55c7bf]
  - lag: {experiments: 1s}
  - stall: {virtualservices: 2s}
  - patch: {object: Service/web, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web]
  - delete: [Service/web]
  - putBack: [Service/web]
  - lag: {replicasets: 1s}
  - lag: {replicasets: 1s}
  - apply: [Service/web]
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: []}}}}}
  - deny: [rollouts/status]
  - scale: 1
  - lag: {deployments: 1s}
  - scale: 3
  - run: 1
  - run: 4
  - run: 2
  - setImage: web:v2
  - wait: 3s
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
  replicas: 1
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
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
