kind: Scenario
about: "A step lowers the weight while stable is short, and a sync unpins the canary lane. That is no reason to overload stable."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 1
  - images: {web:v1: {atMost: 1}}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{setWeight: 75}, {setWeight: 10}]}}}}}
  - wait: 3s
  - run: 1
  - replace: [DestinationRule/web]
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
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      scaleDownDelaySeconds: 0
      steps:
      - setWeight: 10
      - setWeight: 50
      - setWeight: 100
      - analysis:
          templates:
          - templateName: check
      - setMirrorRoute:
          name: shadow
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
