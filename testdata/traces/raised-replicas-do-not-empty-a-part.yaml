kind: Scenario
about: A workload that is given more replicas has not lost the pods behind a lane.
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
  - apply: [Service/web, Service/web-ping, Service/web-pong, HTTPRoute/web, HTTPRoute/web-office, AnalysisTemplate/check, Deployment/web]
  - apply: [Rollout/web]
  - setImage: web:v2
  - run: 5
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}, {op: remove, path: "/metadata/annotations/trafficshift~1sticky-by"}]}
  - scale: 6
  - wait: 5s
  - setImage: web:v1
  - {delete: [Rollout/web], cascade: background}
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web-office
spec:
  parentRefs:
  - name: office
  rules:
  - backendRefs:
    - name: web-ping
      port: 80
      weight: 100
    - name: web-pong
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
  replicas: 1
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
    trafficshift/sticky-by: header:x-user
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelayRevisionLimit: 1
      stableMetadata:
        labels:
          role: stable
      steps:
      - setMirrorRoute:
          name: shadow
      - setWeight: 100
      - setWeight: 10
      - setCanaryScale:
          weight: 100
      - plugin:
          name: pass
      trafficRouting:
        managedRoutes:
        - name: testers
        - name: shadow
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoutes:
            - name: web
              useHeaderRoutes: true
            - name: web-office
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
