kind: Scenario
about: Stable is deleted, and only an arm has pods. Behind a load balancer they stay until those of the new revision have registered.
albSettle: 5s
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 5s
script:
  - apply: all
  - run: 5
  - run: 4
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}]}
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {steps: [{experiment: {duration: 4s, templates: [{name: baseline, specRef: stable}]}}, {experiment: {duration: 4s, templates: [{name: baseline, specRef: stable}]}}, {plugin: {name: pass}}, {setWeight: 100}]}}}}}
  - wait: 3s
  - delete: [ReplicaSet/web-7c97bfd96b]
  - setImage: web:v3
  - stall: {replicasets: 30s}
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web
            port:
              number: 80
        path: /
        pathType: Prefix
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
  progressDeadlineAbort: true
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeMetadata:
        labels:
          role: active
      activeService: web
      autoPromotionEnabled: false
      autoPromotionSeconds: 3
      maxUnavailable: 1
      postPromotionAnalysis:
        templates:
        - templateName: check
      prePromotionAnalysis:
        templates:
        - templateName: check
      previewReplicaCount: 1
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
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web-preview
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web-preview
            port:
              number: 80
        path: /
        pathType: Prefix
