kind: Scenario
about: A lane that left the spec at rest is not steered again after a lost status.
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
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {blueGreen: {abortScaleDownDelaySeconds: 2, activeService: web, autoPromotionEnabled: false, scaleDownDelaySeconds: 2}}}]}
  - patch: {object: Service/web-ping, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-ping]
  - run: 1
  - patch: {object: Rollout/web, merge: {status: null}}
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
        host: web-ping
      weight: 100
    - destination:
        host: web-pong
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
  annotations:
    trafficshift/sticky-by: cookie:session
  name: web
spec:
  replicas: 50
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryMetadata:
        labels:
          role: canary
      maxSurge: 1
      minPodsPerReplicaSet: 2
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelaySeconds: 0
      steps:
      - plugin:
          name: fail
      - setWeight: 100
      - setWeight: 50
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
