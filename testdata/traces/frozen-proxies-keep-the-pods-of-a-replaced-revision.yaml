kind: Scenario
about: While the control plane is frozen, a replaced revision behind an unpinned lane keeps its pods.
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 2s
signs:
  after: 100ms
  say: queued
script:
  - apply: [Service/web, Service/web-stable, Service/web-canary, HTTPRoute/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - wait: 5s
  - freeze: 45s
  - lag: {replicasets: 1s}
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
  name: web
spec:
  progressDeadlineSeconds: 20
  replicas: 50
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryMetadata:
        labels:
          role: canary
      canaryService: web-canary
      maxSurge: 1
      minPodsPerReplicaSet: 2
      scaleDownDelaySeconds: 2
      stableService: web-stable
      steps:
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
      - pause: {}
      - setWeight: 50
      - setWeight: 50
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
    scaleDown: progressively
