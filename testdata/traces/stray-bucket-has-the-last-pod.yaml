kind: Scenario
about: A bucket that a sync has left behind is not closed while its arm has the only pods that answer.
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-ping, Service/web-pong, HTTPRoute/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - run: 2
  - run: 6
  - wait: 3s
  - cut: 4
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{experiment: {analyses: [{name: check, requiredForCompletion: true, templateName: check}], templates: [{name: candidate, specRef: canary, weight: 20}]}}, {pause: {}}, {experiment: {analyses: [{name: check, requiredForCompletion: true, templateName: check}], templates: [{name: candidate, specRef: canary, weight: 20}]}}, {setMirrorRoute: {match: [{path: {prefix: /api}}], name: shadow, percentage: 50}}, {setWeight: 50}, {pause: {}}]}}}}}
  - run: 3
  - wait: 30s
  - run: 1
  - patch: {object: Service/web-pong, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-pong]
  - run: 3
  - cut: 2
  - do: promoteFull
  - wait: 2s
  - patch: {object: HTTPRoute/web, json: [{op: add, path: /spec/rules/0/backendRefs/0/weight, value: 100}, {op: add, path: /spec/rules/0/backendRefs/1/weight, value: 0}, {op: add, path: /spec/rules/0/backendRefs/2/weight, value: 0}]}
  - wait: 1s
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
  annotations:
    trafficshift/adopt-with-steps: "true"
    trafficshift/sticky-by: cookie:session
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelaySeconds: 0
      steps:
      - setCanaryScale:
          replicas: 1
      - pause: {}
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
