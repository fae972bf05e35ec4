kind: Scenario
about: Both Services select by a label that no pod has. More pods of the aborted revision would answer nobody.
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
  - apply: [Service/web, Service/web-stable, Service/web-canary, HTTPRoute/web, HTTPRoute/web-office, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - run: 2
  - run: 6
  - patch: {object: Service/web-stable, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-stable]
  - run: 4
  - patch: {object: Service/web-canary, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-canary]
  - do: abort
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
      canaryService: web-canary
      dynamicStableScale: true
      maxSurge: 1
      minPodsPerReplicaSet: 2
      stableService: web-stable
      steps:
      - setCanaryScale:
          matchTrafficWeight: true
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
