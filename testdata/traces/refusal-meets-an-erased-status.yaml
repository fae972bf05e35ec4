kind: Scenario
about: The report of a refusal loses a race with somebody who erases the status.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - run: 1
  - setImage: web:v2
  - setImage: web:v2
  - stall: {replicasets: 3s}
  - run: 2
  - do: abort
  - wait: 2s
  - run: 1
  - scale: 0
  - wait: 1s
  - run: 3
  - run: 2
  - scale: 6
  - replace: [Service/web]
  - run: 4
  - scale: 6
  - do: restart
  - refuse: {services: 2}
  - lag: {rollouts: 1s}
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
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: true
      autoPromotionSeconds: 0
      postPromotionAnalysis: null
      prePromotionAnalysis: null
      previewReplicaCount: null
      previewService: web-preview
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
