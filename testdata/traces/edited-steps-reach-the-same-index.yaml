kind: Scenario
about: Steps that are replaced start over, even if the first plan brings them to the index that the old ones had.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-ping, Service/web-pong, HTTPRoute/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - run: 2
  - lag: {deployments: 1s}
  - wait: 30s
  - wait: 1s
  - lag: {deployments: 1.5s}
  - churn: {deployments: 1s}
  - wait: 1s
  - apply: [Service/web-pong]
  - run: 6
  - cut: 4
  - run: 1
  - do: retry
  - analysis: Inconclusive
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{setMirrorRoute: {match: [{path: {prefix: /api}}], name: shadow, percentage: 50}}]}}}}}
  - run: 1
  - run: 2
  - run: 3
  - deny: [virtualservices]
  - run: 5
  - wait: 5s
  - do: resume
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
  name: web-ping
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
  name: web-pong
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
    - name: web-ping
      port: 80
      weight: 100
    - name: web-pong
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
  replicas: 7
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
  replicas: 7
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelayRevisionLimit: 1
      steps:
      - pause:
          duration: 3
      - analysis:
          templates:
          - templateName: check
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
