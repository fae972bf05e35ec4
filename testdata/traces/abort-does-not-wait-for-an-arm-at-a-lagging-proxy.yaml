kind: Scenario
about: A proxy that still has the unpinned stable Service gives an arm more, and the withdrawn pods less in all.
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
  - replace: [Service/web-stable]
  - do: abort
  - refuse: {rollouts: 2}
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
    sessionPersistence:
      sessionName: web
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
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryMetadata:
        labels:
          role: canary
      canaryService: web-canary
      scaleDownDelayRevisionLimit: 1
      stableMetadata:
        labels:
          role: stable
      stableService: web-stable
      steps:
      - setMirrorRoute:
          match:
          - path:
              prefix: /api
          name: shadow
          percentage: 50
      - setWeight: 50
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
      - setHeaderRoute:
          match:
          - headerName: x-tester
            headerValue:
              exact: a
          name: testers
      - plugin:
          name: pass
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
