kind: Scenario
about: A stable lane that comes back unpinned leaves a kept Deployment's newer pods, though stable is short by the slack.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-stable, Service/web-canary, VirtualService/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - run: 5
  - stall: {experiments: 1s}
  - patch: {object: Rollout/web, merge: {status: null}}
  - images: {web:v1: {never: true}}
  - run: 3
  - wait: 5s
  - run: 2
  - wait: 1s
  - delete: [Service/web-stable]
  - putBack: [Service/web-stable]
  - wait: 2s
  - stall: {deployments: 30s}
  - run: 2
  - wait: 5s
  - deny: [replicasets]
  - run: 1
  - run: 2
  - replace: [VirtualService/web]
  - replace: [Service/web]
  - wait: 2s
  - refuse: {replicasets: 2}
  - cut: 1
  - stall: {replicasets: 3s}
  - delete: [ReplicaSet/web-68df55c7bf]
  - scale: 6
  - images: {web:v1: {readyAfter: 6s}}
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
  name: web-stable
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
  name: web-canary
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: web
spec:
  hosts:
  - web
  http:
  - name: primary
    route:
    - destination:
        host: web-stable
      weight: 100
    - destination:
        host: web-canary
      weight: 0
    timeout: 5s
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
  replicas: 4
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
  replicas: 4
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      maxUnavailable: 40%
      scaleDownDelayRevisionLimit: 1
      stableService: web-stable
      steps:
      - setWeight: 10
      trafficRouting:
        istio:
          virtualService:
            name: web
            routes:
            - primary
        managedRoutes:
        - name: testers
        - name: shadow
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
