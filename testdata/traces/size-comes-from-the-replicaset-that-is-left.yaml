kind: Scenario
about: With the status and stable gone, unset replicas mean the size that another ReplicaSet has noted.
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
  - finish: true
  - setImage: web:v2
  - wait: 2s
  - scale: 6
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/blueGreen/activeService, value: misweb}]}
  - run: 4
  - patch: {object: Rollout/web, merge: {spec: {replicas: null}}}
  - cut: 1
  - patch: {object: Rollout/web, merge: {status: null}}
  - delete: [ReplicaSet/web-7c97bfd96b]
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
  replicas: 50
  rollbackWindow:
    revisions: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      autoPromotionEnabled: false
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis: null
      previewReplicaCount: 5
      previewService: web-preview
      scaleDownDelayRevisionLimit: 1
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
