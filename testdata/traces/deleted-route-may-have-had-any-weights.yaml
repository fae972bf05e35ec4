kind: Scenario
about: With no record of a deleted route, the canary lane does not go to a stable that lacks pods.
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
  - wait: 2s
  - do: promote
  - wait: 1s
  - run: 5
  - delete: [HTTPRoute/web]
  - putBack: [HTTPRoute/web]
  - scale: 6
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  progressDeadlineSeconds: 20
  replicas: 4
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      canaryService: web-canary
      dynamicStableScale: true
      maxSurge: 50%
      stableService: web-stable
      steps:
      - experiment:
          analyses:
          - name: check
            requiredForCompletion: true
            templateName: check
          templates:
          - name: candidate
            specRef: canary
            weight: 20
      - setWeight: 10
      - setWeight: 50
      - setMirrorRoute:
          name: shadow
      - setCanaryScale:
          weight: 100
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
