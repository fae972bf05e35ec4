kind: Scenario
about: "The router leaves the spec as the status is lost. Only its marks say that the canary Service was steered, and it keeps a pod until it is unpinned."
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-stable, Service/web-canary, Ingress/web-office, Ingress/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - setImage: web:v2
  - wait: 2s
  - patch: {object: Deployment/web, merge: {spec: {template: {metadata: {labels: {release: null}}}}}}
  - run: 1
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/stableService, value: misweb-stable}]}
  - patch: {object: Rollout/web, merge: {status: null}}
  - cut: 4
  - images: {web:v1: {never: true}}
  - run: 2
  - run: 6
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/stableService, value: mismisweb-stable}]}
  - images: {web:v1: {}}
  - replace: [Service/web]
  - images: {web:v1: {never: true}}
  - run: 6
  - deny: [experiments]
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}]}
  - setImage: web:v3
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web-office
spec:
  ingressClassName: nginx
  rules:
  - host: office.example
    http:
      paths:
      - backend:
          service:
            name: web-stable
            port:
              number: 80
        path: /
        pathType: Prefix
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    nginx.ingress.kubernetes.io/affinity: cookie
  name: web
spec:
  ingressClassName: nginx
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web-stable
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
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
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      scaleDownDelayRevisionLimit: 1
      stableService: web-stable
      steps: []
      trafficRouting:
        managedRoutes:
        - name: testers
        - name: shadow
        nginx:
          stableIngresses:
          - web
          - web-office
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
