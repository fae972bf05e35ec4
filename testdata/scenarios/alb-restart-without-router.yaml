kind: Scenario
about: Behind an ALB that the Rollout does not steer, a restart evicts a pod only once the last one's replacement has registered. Simulator only.
proxyLag: 2s
script:
  - apply: all
  - wait: 4s
  - do: restart
  - await: {phase: Healthy, field: [{object: Rollout/web, path: .status.restartedAt, matches: '^20'}]}
  - scale: 1
  - wait: 4s
  - do: restart
  - finish: true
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
  replicas: 2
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
      - {setWeight: 25}
      - pause: {}
