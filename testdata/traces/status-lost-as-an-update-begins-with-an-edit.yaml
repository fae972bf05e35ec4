kind: Scenario
about: An update begins with an edit of the strategy. The status is lost and the active Service is renamed at once, and the old one stays pinned.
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
  - run: 1
  - patch: {object: Rollout/web, merge: {status: null}}
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {blueGreen: {abortScaleDownDelaySeconds: 2, activeService: web-stable, autoPromotionEnabled: false, scaleDownDelaySeconds: 2}}}]}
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
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      scaleDownDelaySeconds: 2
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
