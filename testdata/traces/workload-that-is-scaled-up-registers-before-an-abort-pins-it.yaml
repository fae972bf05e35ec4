kind: Scenario
about: The record has not seen the Deployment without pods, and its new ones must still register.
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
  - apply: [Service/web, Service/web-stable, Service/web-canary, HTTPRoute/web, AnalysisTemplate/check, Deployment/web, GatewayClass/alb, Gateway/edge]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - wait: 2s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/trafficRouting, value: {traefik: {weightedTraefikServiceName: web}}}]}
  - do: abort
  - delete: [ReplicaSet/web-74688db986]
  - run: 3
  - run: 2
  - lag: {httproutes: 1.5s}
  - churn: {httproutes: 1s}
  - replace: [Deployment/web]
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
  replicas: 2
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
  replicas: 2
  rollbackWindow:
    revisions: 2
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
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: alb
spec:
  controllerName: gateway.k8s.aws/alb
status:
  supportedFeatures:
  - name: HTTPRouteRequestMirror
  - name: HTTPRouteRequestPercentageMirror
  - name: HTTPRouteRequestMultipleMirrors
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
spec:
  gatewayClassName: alb
  listeners:
  - name: http
    port: 80
    protocol: HTTP
