kind: Scenario
about: The routes for sticky users go with their Rollout, whatever weights are left.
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
  after: 5s
  say: queued
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 6
  - apply: [Service/web-canary]
  - cut: 2
  - run: 4
  - run: 3
  - run: 3
  - patch: {object: Service/web-stable, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-stable]
  - freeze: 5s
  - scale: 1
  - replace: [VirtualService/web]
  - run: 5
  - lag: {virtualservices: 1.5s}
  - churn: {virtualservices: 1s}
  - refuse: {rollouts: 2}
  - images: {web:v2: {readyAfter: 0s}}
  - run: 4
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
  - replace: [Service/web]
  - freeze: 1s
  - scale: 4
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/stableService, value: misweb-stable}]}
  - do: restart
  - wait: 1s
  - freeze: 1s
  - refuse: {httproutes: 2}
  - patch: {object: Rollout/web, json: [{op: add, path: /spec/strategy, value: {canary: {canaryService: web-canary, stableService: web-stable, steps: [{experiment: {templates: [{name: candidate, specRef: canary, metadata: {}, weight: 20}], analyses: [{name: check, templateName: check, requiredForCompletion: true}], analysisRunMetadata: {}}}, {setWeight: 50}], trafficRouting: {istio: {virtualService: {name: web, routes: [primary]}}, managedRoutes: [{name: testers}, {name: shadow}]}, scaleDownDelayRevisionLimit: 1, abortScaleDownDelaySeconds: 3}}}]}
  - run: 5
  - images: {web:v2: {readyAfter: 0s}}
  - {delete: [Rollout/web], cascade: orphan}
  - refuse: {deployments: 2}
  - wait: 1s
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
    trafficshift/sticky-by: cookie:session
  name: web
spec:
  minReadySeconds: 3
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 3
      canaryService: web-canary
      scaleDownDelayRevisionLimit: 1
      stableService: web-stable
      steps:
      - experiment:
          analyses:
          - name: check
            requiredForCompletion: true
            templateName: check
          templates:
          - name: candidate
            specRef: canary
            weight: 20
      - setWeight: 50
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
