kind: Scenario
about: A lane is not unpinned while a route that was forgotten may give the canary all that it is allowed.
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
  - apply: [Service/web, Service/web-stable, Service/web-canary, HTTPRoute/web, AnalysisTemplate/check, Deployment/web]
  - apply: [Rollout/web]
  - wait: 5s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/stableService, value: misweb-stable}]}
  - patch: {object: Deployment/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
  - patch: {object: Rollout/web, merge: {status: null}}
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
spec:
  parentRefs:
  - name: edge
  rules:
  - backendRefs:
    - name: web-stable
      port: 80
      weight: 100
    - name: web-canary
      port: 80
      weight: 0
    timeouts:
      request: 5s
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
  minReadySeconds: 3
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      dynamicStableScale: true
      stableService: web-stable
      steps:
      - setWeight: 75
      - setHeaderRoute:
          name: testers
      - setWeight: 50
      - setWeight: 100
      - pause: {}
      trafficRouting:
        managedRoutes:
        - name: testers
        - name: shadow
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoute: web
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
