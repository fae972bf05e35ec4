kind: Scenario
albSettle: 60s
about: A Deployment that the Rollout does not name keeps its targets until the first pods of the Rollout have registered.
script:
- apply: [Service/stable, Service/canary, Ingress/web, Deployment/old]
- wait: 10m
- apply: [Rollout/web]
- finish: true
---
apiVersion: v1
kind: Service
metadata: {name: stable}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: canary}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: 
  name: web
  annotations:
    alb.ingress.kubernetes.io/actions.stable: '{"Type":"forward","ForwardConfig":{"TargetGroups":[{"ServiceName":"stable","ServicePort":"80","Weight":100}]}}'
spec:
  ingressClassName: alb
  rules:
  - http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: stable, port: {name: use-annotation}}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: old}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: 'web:v1'}]}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: 'web:v2'}]}}
  strategy: {canary: {stableService: stable, canaryService: canary, trafficRouting: {alb: {ingress: web, servicePort: 80}}}}
