kind: Scenario
about: ingress-nginx also finds a Service's port by its targetPort, so an Ingress that names that one is steered.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: till:v2
  - await: {phase: Paused, step: 1}
---
apiVersion: v1
kind: Service
metadata: {name: till-stable}
spec: {selector: {app: till}, ports: [{name: http, port: 80, targetPort: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: till-canary}
spec: {selector: {app: till}, ports: [{name: http, port: 80, targetPort: 8080}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: till}
spec:
  ingressClassName: nginx
  rules:
    - host: till.example
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: till-stable, port: {number: 8080}}}}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: till}
spec:
  replicas: 4
  selector: {matchLabels: {app: till}}
  template:
    metadata: {labels: {app: till}}
    spec: {containers: [{name: till, image: "till:v1"}]}
  strategy:
    canary:
      stableService: till-stable
      canaryService: till-canary
      trafficRouting:
        nginx: {stableIngress: till}
      steps:
        - setWeight: 25
        - pause: {}
