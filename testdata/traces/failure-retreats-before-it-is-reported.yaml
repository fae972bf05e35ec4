kind: Scenario
about: The retreat after a failed analysis has the slack of an abort, though a full promotion is under way and the status cannot be written.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 1
  - setImage: web:v3
  - wait: 2s
  - run: 2
  - run: 1
  - run: 2
  - run: 2
  - run: 1
  - run: 1
  - run: 5
  - setImage: web:v2
  - wait: 5s
  - lag: {rollouts: 1.5s}
  - churn: {rollouts: 1s}
  - run: 2
  - wait: 1s
  - do: promote
  - do: promoteFull
  - run: 2
  - refuse: {rollouts: 2}
  - run: 5
  - deny: [httproutes]
  - analysis: Failed
  - setImage: web:v1
  - images: {web:v1: {atMost: 2, forGood: true}}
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
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      analysis:
        templates:
        - templateName: check
      dynamicStableScale: true
      pingPong:
        pingService: web-ping
        pongService: web-pong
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
