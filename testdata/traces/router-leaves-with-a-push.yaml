kind: Scenario
about: A router leaves the spec together with a push. Its route still sends to the stable Service, so stable keeps a pod.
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
  - apply: [Service/web, Service/web-stable, Service/web-canary, VirtualService/web, HTTPRoute/web-office, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - refuse: {pods: 2}
  - patch: {object: Rollout/web, json: [{op: remove, path: /spec/strategy/canary/trafficRouting/istio}]}
  - lag: {rollouts: 1.5s}
  - churn: {rollouts: 1s}
  - wait: 1s
  - deny: [destinationrules]
  - wait: 3s
  - wait: 2s
  - wait: 3s
  - apply: [VirtualService/web]
  - setImage: web:v3
  - run: 3
  - do: promote
  - deny: [analysisruns]
  - run: 1
  - run: 5
  - patch: {object: Rollout/web, merge: {spec: {replicas: null}}}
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
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: web
spec:
  hosts:
  - web
  http:
  - name: primary
    route:
    - destination:
        host: web-stable
      weight: 100
    - destination:
        host: web-canary
      weight: 0
    timeout: 5s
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
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      analysis:
        templates:
        - templateName: check
      canaryService: web-canary
      dynamicStableScale: true
      stableService: web-stable
      steps: []
      trafficRouting:
        istio:
          virtualService:
            name: web
            routes:
            - primary
        managedRoutes:
        - name: testers
        - name: shadow
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoute: web-office
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: progressively
