kind: Scenario
about: >-
  Behind an ALB that the Rollout does not steer, a revision keeps its last pod until the other has registered, in an
  update and in an abort. Simulator only.
proxyLag: 2s
albSettle: 10s
script:
  - apply: all
  - wait: 4s
  - setImage: web:v2
  - await: {phase: Paused, pods: {web:v1: 0, web:v2: 1}}
  - do: abort
  - await: {phase: Degraded, pods: {web:v1: 1, web:v2: 0}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports:
  - {name: http, port: 80}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations: {}
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: web
            port: {number: 80}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 1
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: web, image: 'web:v1'}
  strategy:
    canary:
      steps:
      - {setWeight: 100}
      - pause: {}
