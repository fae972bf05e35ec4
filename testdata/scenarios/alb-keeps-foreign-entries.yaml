kind: Scenario
about: >-
  An action in the controller's own spelling keeps that, and its foreign target group keeps its share. Stickiness is
  added.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 80, legacy:v1: 20}}
  - setImage: web:v2
  - await:
      phase: Paused
      share: {web:v1: 40, web:v2: 40, legacy:v1: 20}
      field:
        - {object: Ingress/web, path: '.metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.web', matches: '"DurationSeconds":60.*"targetGroups".*"servicePort":80'}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 80, legacy:v1: 20}, pods: {web:v1: 0}}
---
apiVersion: v1
kind: Service
metadata: {name: web-stable}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: legacy}
spec:
  selector: {app: legacy}
  ports: [{name: http, port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: legacy}
spec:
  replicas: 1
  selector: {matchLabels: {app: legacy}}
  template:
    metadata: {labels: {app: legacy}}
    spec: {containers: [{name: web, image: "legacy:v1"}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    alb.ingress.kubernetes.io/actions.web: >-
      {"type":"forward","forwardConfig":{"targetGroups":[
      {"serviceName":"web-stable","servicePort":80,"weight":80},
      {"serviceName":"legacy","servicePort":80,"weight":20}]}}
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: web, port: {name: use-annotation}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        alb: {ingress: web, servicePort: 80, rootService: web, stickinessConfig: {enabled: true, durationSeconds: 60}}
      steps:
        - setWeight: 50
        - pause: {}
