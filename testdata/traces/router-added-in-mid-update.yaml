kind: Scenario
about: A router that is added in mid-update counts at once.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-stable, Service/web-canary, HTTPRoute/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - wait: 2s
  - run: 4
  - wait: 5s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}]}
  - run: 3
  - setImage: web:v3
  - images: {web:v2: {atMost: 1}}
  - stall: {deployments: 1s}
  - run: 2
  - run: 2
  - images: {web:v3: {readyAfter: 0s}}
  - do: promote
  - wait: 30s
  - do: promote
  - lag: {rollouts: 1s}
  - refuse: {rollouts: 2}
  - run: 4
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {canaryService: web-canary, stableService: web-stable, steps: [{setMirrorRoute: {name: shadow}}, {setWeight: 0}, {setMirrorRoute: {name: shadow, match: [{path: {prefix: /api}}], percentage: 50}}, {setWeight: 75}, {setCanaryScale: {matchTrafficWeight: true}}], trafficRouting: {managedRoutes: [{name: testers}, {name: shadow}], plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}}, scaleDownDelaySeconds: 0, minPodsPerReplicaSet: 2}}}]}
  - setImage: web:v3
  - wait: 5s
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
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      minPodsPerReplicaSet: 2
      scaleDownDelaySeconds: 0
      stableService: web-stable
      steps:
      - setMirrorRoute:
          name: shadow
      - setWeight: 0
      - setMirrorRoute:
          match:
          - path:
              prefix: /api
          name: shadow
          percentage: 50
      - setWeight: 75
      - setCanaryScale:
          matchTrafficWeight: true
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
