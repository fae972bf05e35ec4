kind: Scenario
about: A route that has left the spec makes no room beyond maxSurge.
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
  - wait: 5s
  - patch: {object: Rollout/web, json: [{op: remove, path: /spec/strategy/canary/trafficRouting/nginx/stableIngresses/1}]}
  - do: promoteFull
  - delete: [Ingress/web-office]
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  minReadySeconds: 3
  progressDeadlineAbort: true
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      canaryService: web-canary
      dynamicStableScale: true
      maxSurge: 1
      stableService: web-stable
      steps:
      - setHeaderRoute:
          match:
          - headerName: x-tester
            headerValue:
              exact: a
          name: testers
      - setWeight: 50
      - plugin:
          name: pass
      - setCanaryScale:
          matchTrafficWeight: true
      - setWeight: 75
      trafficRouting:
        managedRoutes:
        - name: testers
        - name: shadow
        nginx:
          stableIngresses:
          - web
          - web-office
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
