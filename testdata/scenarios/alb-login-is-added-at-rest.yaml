kind: Scenario
about: A login that is put on the Service later counts once the idle target group is gone.
script:
  - apply: all
  - await: {phase: Healthy}
  - patch: {object: Service/till-stable, merge: {metadata: {annotations: {alb.ingress.kubernetes.io/auth-type: cognito}}}}
  - await: {field: [{object: Ingress/till, path: '.metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.till', matches: '^[^{]*\{[^{]*\{[^{]*\{[^{]*till-stable[^{]*$'}], within: 100s}
---
apiVersion: v1
kind: Service
metadata: {name: till-stable}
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
      trafficRouting: {alb: {ingress: till, servicePort: 80, rootService: till}}
      steps: [{setWeight: 50}, {pause: {}}]
