kind: Scenario
about: A sync names the canary's target group again before any plan has seen it dropped. It gets no weight until its pods have registered anew, and then ends the outage.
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
  - run: 1
  - images: {web:v2: {atMost: 0, forGood: true}}
  - replace: [Ingress/web]
  - patch: {object: Service/web-stable, merge: {spec: {selector: {release: two}}}}
  - await: {share: {web:v1: 100}, within: 3s}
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
      canaryService: web-canary
      scaleDownDelaySeconds: 2
      stableService: web-stable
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
