kind: Scenario
about: A Service that the strategy has just dropped keeps a pod until it is unpinned.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-preview, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - run: 1
  - do: restart
  - deny: [replicasets]
  - run: 3
  - deny: [services]
  - deny: [rollouts/status]
  - refuse: {deployments: 2}
  - patch: {object: Rollout/web, merge: {spec: {replicas: null}}}
  - do: restart
  - wait: 1s
  - wait: 3s
  - do: restart
  - refuse: {destinationrules: 2}
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}]}
  - replace: [Service/web-preview]
  - do: abort
  - lag: {deployments: 1.5s}
  - churn: {deployments: 1s}
  - do: abort
  - stall: {ingresses: 3s}
  - lag: {virtualservices: 1.5s}
  - churn: {virtualservices: 1s}
  - run: 5
  - run: 2
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{setWeight: 50}, {setWeight: 0}, {setWeight: 100}, {setWeight: 0}, {setWeight: 75}]}}}}}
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
  name: web-preview
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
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
  annotations:
    trafficshift/adopt-with-steps: "true"
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: false
      autoPromotionSeconds: 0
      postPromotionAnalysis:
        templates:
        - templateName: check
      prePromotionAnalysis:
        templates:
        - templateName: check
      previewReplicaCount: 1
      previewService: web-preview
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
