kind: Scenario
about: A written maxSurge also bounds a revision that supersedes another in a first deploy.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - setImage: web:v2
  - do: retry
  - run: 5
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
  - wait: 2s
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
  minReadySeconds: 3
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      dynamicStableScale: true
      maxSurge: 1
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
