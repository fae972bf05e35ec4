kind: Scenario
about: A router that leaves the spec gives back what a cure has moved, though the cache does not show that yet.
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
  - stall: {virtualservices: 9s}
  - patch: {object: Service/web-stable, merge: {spec: {selector: {release: two}}}}
  - wait: 3s
  - patch: {object: Service/web-stable, merge: {spec: {selector: {release: null}}}}
  - patch: {object: Rollout/web, json: [{op: remove, path: /spec/strategy/canary/trafficRouting/istio}]}
  - wait: 15s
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    trafficshift/sticky-by: cookie:session
  name: web
spec:
  progressDeadlineSeconds: 20
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryMetadata:
        labels:
          role: canary
      canaryService: web-canary
      minPodsPerReplicaSet: 2
      scaleDownDelaySeconds: 0
      stableMetadata:
        labels:
          role: stable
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
