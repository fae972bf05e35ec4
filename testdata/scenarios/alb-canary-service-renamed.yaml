kind: Scenario
about: A Service that was the canary lane loses its weight and its entry, and is not taken for a foreign one.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - limit: {}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {canaryService: web-next}}}}}
  - await: {request: {via: Service/web-next}, share: {web:v2: 100}}
  - do: abort
  - await:
      phase: Degraded
      share: {web:v1: 100}
      pods: {web:v2: 0}
      field:
        - {object: Ingress/web, path: '.metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.web', matches: '\[\{[^{]*web-stable[^{]*\{[^{]*web-next[^{]*\]'}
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    alb.ingress.kubernetes.io/actions.web: >-
      {"Type":"forward","ForwardConfig":{"TargetGroups":[
      {"ServiceName":"web-stable","ServicePort":"80","Weight":100},
      {"ServiceName":"web-canary","ServicePort":"80","Weight":0}]}}
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: web, port: {name: use-annotation}}}
---
apiVersion: v1
kind: Service
metadata: {name: web-next}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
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
        alb: {ingress: web, servicePort: 80, rootService: web}
      steps:
        - setWeight: 50
        - pause: {}
