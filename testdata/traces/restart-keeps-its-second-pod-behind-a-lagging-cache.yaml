kind: Scenario
about: "An only pod is restarted while the cache of pods lags. Its second pod stays until the eviction."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: null}}}}}}
  - scale: 1
  - run: 4
  - do: promoteFull
  - delete: [ReplicaSet/web-7c97bfd96b]
  - run: 5
  - setImage: web:v2
  - lag: {pods: 1s}
  - wait: 2s
  - wait: 5s
  - do: restart
  - replace: [Service/web-preview]
  - deny: [pods]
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
    blueGreen:
      activeService: web
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis:
        templates:
        - templateName: check
      previewReplicaCount: 1
      previewService: web-preview
      scaleDownDelaySeconds: 0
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
