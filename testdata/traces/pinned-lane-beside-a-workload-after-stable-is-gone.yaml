kind: Scenario
about: With stable deleted, the steps do not wait for the unpinning of a lane that would then reach a small workload.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, Service/web-ping, Service/web-pong, Ingress/web, AnalysisTemplate/check, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - setImage: web:v2
  - finish: true
  - setImage: web:v3
  - wait: 2s
  - wait: 2s
  - delete: [ReplicaSet/web-68df55c7bf]
  - do: promote
  - wait: 40s
  - setImage: web:v2
  - scale: 4
  - delete: [ReplicaSet/web-599b58bdbd]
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
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      maxSurge: 50%
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelaySeconds: 2
      steps:
      - pause:
          duration: 3
      - pause: {}
      - pause:
          duration: 3
      - setWeight: 75
      - experiment:
          duration: 4s
          templates:
          - name: baseline
            specRef: stable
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
    scaleDown: never
