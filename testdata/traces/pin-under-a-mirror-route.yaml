kind: Scenario
about: Stable may be a pod short when its lane is pinned again, also where a mirror route takes every request.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 3s
  - finish: true
  - setImage: web:v2
  - images: {web:v1: {atMost: 1}}
  - wait: 1s
  - run: 3
  - apply: [DestinationRule/web]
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
  - corsPolicy:
      allowOrigins:
      - exact: https://shop.example
    headers:
      request:
        set:
          x-site: north
    name: main
    retries:
      attempts: 4
      perTryTimeout: 1s
    route:
    - destination:
        host: web
        subset: stable
      weight: 100
    - destination:
        host: web
        subset: canary
      weight: 0
    timeout: 7s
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
      scaleDownDelaySeconds: 1
      steps:
      - setCanaryScale:
          replicas: 1
      - setHeaderRoute:
          match:
          - headerName: x-tester
            headerValue:
              exact: "on"
          name: testers
      - setMirrorRoute:
          match:
          - method:
              exact: GET
          name: shadow
          percentage: 50
      - pause: {}
      trafficRouting:
        istio:
          destinationRule:
            canarySubsetName: canary
            name: web
            stableSubsetName: stable
          virtualService:
            name: web
            routes:
            - main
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
        name: app
