kind: Scenario
about: An abort gives no weight to a target group whose Service was created again, until its pods have registered.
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
signs:
  after: 100ms
  say: queued
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 30s
  - do: abort
  - delete: [Service/web-stable]
  - putBack: [Service/web-stable]
  - apply: [Service/web-stable]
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
  annotations:
    alb.ingress.kubernetes.io/actions.root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[
      {"ServiceName":"web-stable","ServicePort":"80","Weight":100}, {"ServiceName":"web-canary","ServicePort":"80","Weight":0}]}}'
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
      - backend:
          service:
            name: web
            port:
              number: 80
        path: /health
        pathType: Exact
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
  progressDeadlineSeconds: 20
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      dynamicStableScale: true
      stableMetadata:
        labels:
          role: stable
      stableService: web-stable
      steps:
      - setWeight: 50
      - setCanaryScale:
          matchTrafficWeight: true
      - pause: {}
      - setHeaderRoute:
          match:
          - headerName: x-tester
            headerValue:
              exact: a
          name: testers
      - setHeaderRoute:
          name: testers
      trafficRouting:
        alb:
          ingress: web
          rootService: root
          servicePort: 80
          stickinessConfig:
            durationSeconds: 60
            enabled: true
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
      - conditionType: target-health.alb.ingress.k8s.aws/web_web_80
