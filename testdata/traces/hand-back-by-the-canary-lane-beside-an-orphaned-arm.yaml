kind: Scenario
about: An orphaned arm keeps its share until the lane that takes it over has registered.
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
  - wait: 30s
  - patch: {object: Service/web-pong, merge: {spec: {selector: {release: two}}}}
  - wait: 2s
  - {delete: [Rollout/web], cascade: orphan}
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
  replicas: 1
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
  annotations:
    trafficshift/adopt-with-steps: "true"
  name: web
spec:
  minReadySeconds: 3
  progressDeadlineSeconds: 20
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      maxSurge: 50%
      minPodsPerReplicaSet: 2
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelayRevisionLimit: 1
      steps:
      - setWeight: 10
      - experiment:
          analyses:
          - name: check
            requiredForCompletion: true
            templateName: check
          templates:
          - name: candidate
            specRef: canary
            weight: 20
      - experiment:
          scaleDownDelaySeconds: 1
          templates:
          - name: baseline
            specRef: stable
            weight: 10
          - name: candidate
            specRef: canary
            weight: 10
      - setWeight: 100
      - pause:
          duration: 3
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
