kind: Scenario
about: With the DestinationRule gone, no sign shortens the wait for the canary's last pod.
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 2s
signs:
  after: 100ms
  say: arrived
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 3s
  - wait: 1s
  - delete: [DestinationRule/web]
  - putBack: [DestinationRule/web]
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
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: web
spec:
  host: web
  subsets:
  - labels:
      app: web
    name: stable
  - labels:
      app: web
    name: canary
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
        host: web
        subset: stable
      weight: 100
    - destination:
        host: web
        subset: canary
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
  progressDeadlineAbort: true
  replicas: 1
  revisionHistoryLimit: 0
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      analysis:
        templates:
        - templateName: check
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      dynamicStableScale: true
      steps:
      - setWeight: 50
      - setCanaryScale:
          matchTrafficWeight: true
      trafficRouting:
        istio:
          destinationRule:
            canarySubsetName: canary
            name: web
            stableSubsetName: stable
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
