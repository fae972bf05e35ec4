kind: Scenario
about: >-
  Pods that are ready but not yet available do serve, so a lane must not leave them for fewer.
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 30s
  - run: 3
  - cut: 2
  - wait: 3s
  - run: 4
  - do: abort
  - run: 2
  - run: 4
  - wait: 30s
  - setImage: web:v2
  - wait: 1s
  - setImage: web:v2
  - wait: 2s
  - lag: {rollouts: 1s}
  - wait: 3s
  - images: {web:v1: {readyAfter: 6s}}
  - run: 4
  - scale: 5
  - run: 2
  - run: 5
  - setImage: web:v1
  - do: promote
  - apply: [Service/web]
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
  minReadySeconds: 3
  replicas: 1
  revisionHistoryLimit: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      scaleDownDelayRevisionLimit: 1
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
