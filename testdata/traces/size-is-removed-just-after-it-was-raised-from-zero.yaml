kind: Scenario
about: replicas goes from 0 to 6 and is then removed, while the controller still sees 6. That is the running size.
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
  - apply: [Service/web, Service/web-stable, Service/web-canary, VirtualService/web, HTTPRoute/web-office, AnalysisTemplate/check, Deployment/web]
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}, {op: remove, path: "/metadata/annotations/trafficshift~1sticky-by"}]}
  - wait: 3s
  - scale: 0
  - run: 3
  - scale: 6
  - do: abort
  - lag: {rollouts: 1s}
  - patch: {object: Rollout/web, merge: {spec: {replicas: null}}}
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web-office
spec:
  parentRefs:
  - name: office
  rules:
  - backendRefs:
    - name: web-stable
      port: 80
      weight: 100
    - name: web-canary
      port: 80
      weight: 0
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
  replicas: 50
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
    trafficshift/sticky-by: cookie:session
  name: web
spec:
  replicas: 50
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      scaleDownDelaySeconds: 0
      stableService: web-stable
      steps: []
      trafficRouting:
        istio:
          virtualService:
            name: web
            routes:
            - primary
        managedRoutes:
        - name: testers
        - name: shadow
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoute: web-office
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
