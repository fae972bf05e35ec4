kind: Scenario
about: An invalid Rollout says that requests go unanswered, although only its lane names a stable revision.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - do: promote
  - setImage: web:v3
  - do: promote
  - wait: 3s
  - run: 5
  - wait: 3s
  - delete: [ReplicaSet/web-8666dc6f87]
  - patch: {object: Service/web-ping, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-ping]
  - images: {web:v1: {readyAfter: 6s}}
  - stall: {experiments: 5s}
  - run: 6
  - delete: [ReplicaSet/web-8666dc6f87]
  - cut: 4
  - do: pause
  - lag: {services: 1.5s}
  - churn: {services: 1s}
  - wait: 2s
  - wait: 5s
  - patch: {object: Rollout/web, merge: {status: null}}
  - run: 4
  - wait: 2s
  - refuse: {destinationrules: 2}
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
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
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
