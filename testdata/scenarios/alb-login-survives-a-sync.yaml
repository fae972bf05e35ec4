kind: Scenario
about: A sync leaves the action one target group, and a login is put on its Service. No repair adds the second group again.
script:
  - apply: all
  - await: {phase: Healthy}
  - patch: {object: Service/till-stable, merge: {metadata: {annotations: {alb.ingress.kubernetes.io/auth-type: oidc}}}}
  - patch:
      object: Ingress/till
      merge: {metadata: {annotations: {alb.ingress.kubernetes.io/actions.till: '{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"till-stable","servicePort":"80","weight":100}]}}'}}}
  - setImage: till:v2
  - hold: {for: 30s, share: {till:v1: 100}, field: [{object: Ingress/till, path: '.metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.till', matches: '^[^{]*\{[^{]*\{[^{]*\{[^{]*$'}]}
  - patch: {object: Ingress/till, merge: {metadata: {annotations: {alb.ingress.kubernetes.io/auth-type: oidc}}}}
  - await: {phase: Paused, share: {till:v2: 25}}
---
apiVersion: v1
kind: Service
metadata:
  name: till-stable
spec: {selector: {app: till}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: till-canary}
spec: {selector: {app: till}, ports: [{name: http, port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: till
  annotations:
    alb.ingress.kubernetes.io/listen-ports: '[{"HTTPS":443}]'
    alb.ingress.kubernetes.io/actions.till: '{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"till-stable","servicePort":"80","weight":100}]}}'
spec:
  ingressClassName: alb
  rules:
    - http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: till, port: {name: use-annotation}}}}]}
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
        alb: {ingress: till, servicePort: 80, rootService: till}
      steps:
        - setWeight: 25
        - pause: {}
