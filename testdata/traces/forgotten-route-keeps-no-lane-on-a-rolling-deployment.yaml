kind: Scenario
about: A lane leaves pods that a Deployment is deleting, whatever a lost record had.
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
  - finish: true
  - apply: [Rollout/web]
  - wait: 2s
  - run: 6
  - setImage: web:v3
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}, {op: remove, path: "/metadata/annotations/trafficshift~1sticky-by"}]}
  - patch: {object: Rollout/web, merge: {status: null}}
  - scale: 5
  - apply: [HTTPRoute/web]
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
    trafficshift/sticky-by: header:x-user
  name: web
spec:
  progressDeadlineAbort: true
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 3
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      maxSurge: 50%
      maxUnavailable: 1
      minPodsPerReplicaSet: 2
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelaySeconds: 2
      stableMetadata:
        labels:
          role: stable
      steps:
      - setWeight: 75
      - setHeaderRoute:
          name: testers
      - setWeight: 10
      - experiment:
          analyses:
          - name: check
            requiredForCompletion: true
            templateName: check
          templates:
          - name: candidate
            specRef: canary
            weight: 20
      - setHeaderRoute:
          name: testers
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
    scaleDown: progressively
