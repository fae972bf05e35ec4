kind: Scenario
about: Without a router, an abort waits for stable's new pod to register with the ALB, and no longer, though the status cannot be written.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 4s
  - finish: true
  - setImage: web:v2
  - wait: 2s
  - run: 2
  - do: abort
  - deny: [rollouts/status]
  - finish: true
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: default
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
  annotations: {}
  name: web
  namespace: default
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web
            port:
              number: 80
        path: /
        pathType: Prefix
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
  namespace: default
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - setWeight: 100
      - pause: {}
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v1
        name: web
