kind: Scenario
about: Users whom a sync has left on the canary stay there until the stable Service has arrived.
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 500ms
signs:
  after: 5s
  say: arrived
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - freeze: 45s
  - wait: 30s
  - delete: [Service/web-stable]
  - putBack: [Service/web-stable]
  - wait: 5s
  - patch: {object: VirtualService/web, json: [{op: add, path: /spec/http/2/route/0/weight, value: 100}, {op: add, path: /spec/http/2/route/1/weight, value: 0}]}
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
  annotations:
    trafficshift/sticky-by: header:x-user
  name: web
spec:
  progressDeadlineSeconds: 20
  replicas: 7
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 0
      canaryMetadata:
        labels:
          role: canary
      canaryService: web-canary
      minPodsPerReplicaSet: 2
      replicaProgressThreshold:
        type: Pods
        value: 1
      scaleDownDelayRevisionLimit: 1
      stableService: web-stable
      steps:
      - setWeight: 10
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
