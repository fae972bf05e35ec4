kind: Scenario
about: A target group is pinned to a Deployment that was scaled up only once its pods have registered.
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
  - apply: [Service/web, Service/web-ping, Service/web-pong, Ingress/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - finish: true
  - setImage: web:v2
  - lag: {rollouts: 1s}
  - wait: 5s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/trafficRouting, value: {traefik: {weightedTraefikServiceName: web}}}]}
  - delete: [ReplicaSet/web-74688db986]
  - wait: 30s
  - replace: [Deployment/web]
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
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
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
  progressDeadlineAbort: true
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      dynamicStableScale: true
      minPodsPerReplicaSet: 2
      pingPong:
        pingService: web-ping
        pongService: web-pong
      steps:
      - setWeight: 50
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
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
