kind: Scenario
about: An outage that only a stale cache shows does not put a preview behind an unpinned Service.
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
  - apply: all
  - run: 4
  - stall: {pods: 3s}
  - do: restart
  - wait: 2s
  - setImage: web:v3
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {blueGreen: {abortScaleDownDelaySeconds: 2, activeService: web, autoPromotionEnabled: false, scaleDownDelaySeconds: 2}}}]}
  - patch: {object: Rollout/web, merge: {status: null}}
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
  annotations:
    trafficshift/sticky-by: cookie:session
  name: web
spec:
  replicas: 4
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 3
      minPodsPerReplicaSet: 2
      scaleDownDelaySeconds: 2
      steps:
      - setWeight: 75
      - setCanaryScale:
          matchTrafficWeight: true
      - setWeight: 0
      - setWeight: 75
      - setWeight: 0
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
