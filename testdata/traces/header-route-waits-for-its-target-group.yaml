kind: Scenario
about: A target group that the action has yet to name again has no targets, so its header route opens later.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 4s
  - finish: true
  - setImage: web:v2
  - wait: 7s
  - delete: [Service/web-canary]
  - putBack: [Service/web-canary]
  - wait: 2s
  - apply: [Service/web-canary]
  - deny: [ingresses]
  - finish: true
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
    alb.ingress.kubernetes.io/actions.web: '{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"web-stable","servicePort":"80","weight":100},{"serviceName":"web-canary","servicePort":"80","weight":0}]}}'
    alb.ingress.kubernetes.io/target-type: ip
    alb.ingress.kubernetes.io/transforms.web: '[{"type":"url-rewrite","urlRewriteConfig":{"rewrites":[{"regex":"^/api/(.+)$","replace":"/$1"}]}}]'
  name: web
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web
            port:
              name: use-annotation
        path: /api
        pathType: Prefix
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
      canaryService: web-canary
      scaleDownDelaySeconds: 2
      stableService: web-stable
      steps:
      - setCanaryScale:
          replicas: 1
      - setHeaderRoute:
          match:
          - headerName: x-team
            headerValue:
              exact: red
          name: testers
      - pause: {}
      trafficRouting:
        alb:
          ingress: web
          rootService: web
          servicePort: 80
        managedRoutes:
        - name: testers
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
