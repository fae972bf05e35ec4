kind: Scenario
about: "The router leaves the spec while an aborted revision keeps its pods. The next update keeps the router, as its subsets are still pinned."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - refuse: {destinationrules: 2}
  - images: {web:v3: {}}
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
  - setImage: web:v1
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {trafficRouting: {istio: {virtualService: {name: web, routes: [primary, office]}, destinationRule: {name: web, canarySubsetName: canary, stableSubsetName: stable}}, managedRoutes: [{name: testers}, {name: shadow}]}, abortScaleDownDelaySeconds: 0, dynamicStableScale: true}}}]}
  - patch: {object: Rollout/web, merge: {spec: {replicas: null}}}
  - run: 2
  - do: abort
  - run: 5
  - lag: {replicasets: 1.5s}
  - churn: {replicasets: 1s}
  - refuse: {ingresses: 2}
  - run: 1
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {trafficRouting: {istio: {virtualService: {name: web, routes: [primary, office]}, destinationRule: {name: web, canarySubsetName: canary, stableSubsetName: stable}}, managedRoutes: [{name: testers}, {name: shadow}]}, abortScaleDownDelaySeconds: 0, dynamicStableScale: true}}}]}
  - refuse: {replicasets: 2}
  - setImage: web:v1
  - do: promoteFull
  - setImage: web:v2
  - setImage: web:v2
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}]}
  - run: 1
  - wait: 5s
  - images: {web:v3: {atMost: 1, forGood: true}}
  - do: promote
  - wait: 5s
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
      abortScaleDownDelaySeconds: 0
      dynamicStableScale: true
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
