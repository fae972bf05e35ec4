kind: Scenario
about: The retreat after a deadline comes before the status says so, and has the slack of an abort.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - setImage: web:v3
  - wait: 2s
  - run: 2
  - lag: {ingresses: 1s}
  - patch: {object: Service/web, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web]
  - do: pause
  - cut: 2
  - replace: [Service/web-stable]
  - refuse: {services: 2}
  - images: {web:v1: {atMost: 1, forGood: true}}
  - run: 5
  - run: 1
  - lag: {virtualservices: 1.5s}
  - churn: {virtualservices: 1s}
  - lag: {virtualservices: 1.5s}
  - churn: {virtualservices: 1s}
  - wait: 30s
  - patch: {object: Rollout/web, merge: {status: null}}
  - run: 2
  - wait: 2s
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  progressDeadlineAbort: true
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      scaleDownDelayRevisionLimit: 1
      stableService: web-stable
      steps:
      - setCanaryScale:
          matchTrafficWeight: true
      trafficRouting:
        managedRoutes:
        - name: testers
        - name: shadow
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoute: web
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
