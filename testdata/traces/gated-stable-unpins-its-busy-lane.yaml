kind: Scenario
about: After a lost status, the stable lane is the one that serves a reverted revision. Stable's pods have its gate, and turn ready only once it is unpinned.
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
  - wait: 30s
  - setImage: web:v1
  - stall: {services: 3s}
  - delete: [Service/web-ping]
  - putBack: [Service/web-ping]
  - patch: {object: Rollout/web, merge: {status: null}}
  - run: 6
  - wait: 5s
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
      analysis:
        templates:
        - templateName: check
      dynamicStableScale: true
      pingPong:
        pingService: web-ping
        pongService: web-pong
      steps: []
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
      readinessGates:
      - conditionType: target-health.alb.ingress.k8s.aws/web_web-ping_80
      - conditionType: target-health.alb.ingress.k8s.aws/web_web-pong_80
