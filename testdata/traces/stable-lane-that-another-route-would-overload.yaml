kind: Scenario
about: The stable lane is not pinned while stable lacks the pods for its share of another route.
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
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 6
  - run: 4
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{setWeight: 10}, {setWeight: 75}, {experiment: {duration: 4s, templates: [{name: baseline, specRef: stable}]}}]}}}}}
  - scale: 5
  - wait: 2s
  - images: {web:v1: {atMost: 4, forGood: true}}
  - do: abort
  - replace: [Service/web-ping]
  - replace: [HTTPRoute/web-office]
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 3
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelaySeconds: 2
      stableMetadata:
        labels:
          role: stable
      steps: []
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
