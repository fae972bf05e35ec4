kind: Scenario
about: The revision behind a busy stable target group takes the other's traffic, as behind an ALB's Ingress.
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
  - apply: [Service/web, Service/web-ping, Service/web-pong, HTTPRoute/web, AnalysisTemplate/check, Deployment/web, GatewayClass/alb, Gateway/edge]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - delete: [ReplicaSet/web-74688db986]
  - wait: 3s
  - setImage: web:v3
  - wait: 30s
  - setImage: web:v1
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
  annotations:
    trafficshift/adopt-with-steps: "true"
  name: web
spec:
  minReadySeconds: 3
  progressDeadlineAbort: true
  replicas: 4
  revisionHistoryLimit: 1
  rollbackWindow:
    revisions: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      dynamicStableScale: true
      pingPong:
        pingService: web-ping
        pongService: web-pong
      replicaProgressThreshold:
        type: Pods
        value: 1
      steps:
      - setWeight: 75
      - pause:
          duration: 3
      - pause: {}
      - setWeight: 75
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
    scaleDown: onsuccess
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
