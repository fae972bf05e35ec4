kind: Scenario
about: A header route is opened while an NGINX Ingress that has left the list still has a share. Its canary Ingress gets the route too, and the update goes on.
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
  - wait: 1s
  - run: 6
  - run: 1
  - run: 1
  - run: 4
  - patch: {object: Rollout/web, json: [{op: remove, path: /spec/strategy/canary/trafficRouting/nginx/stableIngresses/1}]}
  - patch: {object: Rollout/web, merge: {status: null}}
  - wait: 60s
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
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryMetadata:
        labels:
          role: canary
      canaryService: web-canary
      dynamicStableScale: true
      stableService: web-stable
      steps:
      - setWeight: 100
      - setHeaderRoute:
          match:
          - headerName: x-tester
            headerValue:
              exact: a
          name: testers
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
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
