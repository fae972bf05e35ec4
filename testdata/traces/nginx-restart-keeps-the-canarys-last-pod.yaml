kind: Scenario
about: A restart leaves the canary lane a pod, although stable is dead and NGINX answers nothing.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-stable, Service/web-canary, Ingress/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - images: {web:v1: {never: true}}
  - do: retry
  - patch: {object: Deployment/web, merge: {spec: {template: {metadata: {labels: {release: two}}}}}}
  - run: 5
  - wait: 5s
  - do: restart
  - run: 2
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
      abortScaleDownDelaySeconds: 0
      canaryService: web-canary
      dynamicStableScale: true
      stableService: web-stable
      steps:
      - setWeight: 10
      - setWeight: 75
      - setWeight: 10
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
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
          stableIngress: web
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: never
