kind: Scenario
about: "The status is lost while the strategy has a mistake. Putting the earlier strategy back is no change in mid-update."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-stable, Service/web-canary, VirtualService/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - apply: [Service/web]
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: []}}}}}
  - run: 2
  - lag: {virtualservices: 1.5s}
  - churn: {virtualservices: 1s}
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {blueGreen: {activeService: web, autoPromotionEnabled: false, scaleDownDelaySeconds: 2, abortScaleDownDelaySeconds: 2}}}]}
  - wait: 30s
  - wait: 1s
  - run: 3
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/blueGreen/activeService, value: misweb}]}
  - images: {web:v2: {never: true, forGood: true}}
  - setImage: web:v2
  - wait: 5s
  - images: {web:v2: {readyAfter: 0s}}
  - images: {web:v3: {readyAfter: 0s}}
  - apply: [Service/web-stable]
  - deny: [ingresses]
  - patch: {object: Rollout/web, merge: {status: null}}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {autoPromotionEnabled: false, autoPromotionSeconds: 0, postPromotionAnalysis: null, prePromotionAnalysis: {templates: [{templateName: check}]}, previewReplicaCount: 1}}}}}
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/blueGreen/activeService, value: mismisweb}]}
  - wait: 3s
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
  - match:
    - uri:
        prefix: /office
    name: office
    route:
    - destination:
        host: web-stable
      weight: 100
    - destination:
        host: web-canary
      weight: 0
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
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
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      scaleDownDelaySeconds: 0
      stableService: web-stable
      steps: []
      trafficRouting:
        istio:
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
    scaleDown: progressively
