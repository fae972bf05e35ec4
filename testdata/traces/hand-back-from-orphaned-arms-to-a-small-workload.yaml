kind: Scenario
about: A Rollout that is being deleted gives up its orphaned arms, whose pods it cannot see.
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
  - apply: [Service/web, DestinationRule/web, VirtualService/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - wait: 5s
  - apply: [DestinationRule/web]
  - scale: 3
  - {delete: [Rollout/web], cascade: orphan}
  - images: {web:v2: {atMost: 2, forGood: true}}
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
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
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    trafficshift/adopt-with-steps: "true"
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryMetadata:
        labels:
          role: canary
      scaleDownDelayRevisionLimit: 1
      stableMetadata:
        labels:
          role: stable
      steps:
      - setWeight: 50
      - setWeight: 50
      - experiment:
          scaleDownDelaySeconds: 1
          templates:
          - name: baseline
            specRef: stable
            weight: 10
          - name: candidate
            specRef: canary
            weight: 10
      - plugin:
          name: pass
      - setWeight: 50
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
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
