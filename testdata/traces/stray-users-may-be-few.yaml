kind: Scenario
about: The canary lane keeps its revision while stable lacks the pods for users whom a sync has left there.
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
  after: 100ms
  say: queued
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{setWeight: 75}, {setWeight: 50}, {plugin: {name: fail}}, {setWeight: 75}]}}}}}
  - run: 4
  - wait: 5s
  - analysis: Error
  - patch: {object: VirtualService/web, json: [{op: add, path: /spec/http/5/route/0/weight, value: 100}, {op: add, path: /spec/http/5/route/1/weight, value: 0}, {op: add, path: /spec/http/2/route/0/weight, value: 100}, {op: add, path: /spec/http/2/route/1/weight, value: 0}]}
  - wait: 2s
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
  - match:
    - uri:
        prefix: /office
    name: office
    route:
    - destination:
        host: web
        subset: stable
      weight: 100
    - destination:
        host: web
        subset: canary
      weight: 0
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
      analysis:
        templates:
        - templateName: check
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      dynamicStableScale: true
      maxSurge: 50%
      stableMetadata:
        labels:
          role: stable
      steps: []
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
            - office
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
