kind: Scenario
about: A router that is deleted and dropped in mid-update exposes nothing at the proxies that still have it.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 4s
  - finish: true
  - setImage: web:v2
  - wait: 7s
  - delete: [Ingress/web]
  - putBack: [Ingress/web]
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {canary: {steps: [{setWeight: 50}, {pause: {}}]}}}]}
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
  name: web-ping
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
  name: web-pong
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
    alb.ingress.kubernetes.io/actions.root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[
      {"ServiceName":"web-ping","ServicePort":"80","Weight":100}, {"ServiceName":"web-pong","ServicePort":"80","Weight":0}]}}'
  name: web
spec:
  rules:
  - http:
      paths:
      - backend:
          service:
            name: root
            port:
              name: use-annotation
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
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 2
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelaySeconds: 2
      steps:
      - setWeight: 50
      - pause: {}
      trafficRouting:
        alb:
          ingress: web
          rootService: root
          servicePort: 80
        managedRoutes:
        - name: testers
        - name: shadow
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
