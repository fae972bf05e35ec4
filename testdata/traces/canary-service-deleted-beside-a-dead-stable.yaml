kind: Scenario
about: Traffic is not moved to a dead stable because the canary Service has gone.
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 3s
  - images: {web:v1: {atMost: 0, forGood: true}}
  - wait: 10m3s
  - finish: true
  - setImage: web:v2
  - wait: 5s
  - delete: [Service/web-canary]
  - putBack: [Service/web-canary]
  - hold: {field: [{object: VirtualService/web, path: '.spec.http[0].route[1].weight', equals: 50}], for: 5s}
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
      abortScaleDownDelaySeconds: 2
      canaryService: web-canary
      scaleDownDelaySeconds: 2
      stableService: web-stable
      steps:
      - setWeight: 50
      - pause: {}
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
