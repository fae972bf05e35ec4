kind: Scenario
about: An old ReplicaSet that is reused on the other ping-pong side gives up its pods, and then gets that side's gate.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Healthy, share: {web:v2: 100}}
  - setImage: web:v3
  - await: {phase: Healthy, share: {web:v3: 100}, pods: {web:v1: 1}}
  - setImage: web:v1
  - await: {pods: {web:v1: 0}}
  - await: {phase: Healthy, share: {web:v1: 100}}
  - await:
      field:
        - {object: Rollout/web, path: '.status.canary.stablePingPong', equals: pong}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {scaleDownDelaySeconds: 0}}}}}
  - await: {pods: {web:v2: 0, web:v3: 0}}
---
apiVersion: v1
kind: Service
metadata: {name: web-ping}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-pong}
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
      {"ServiceName":"web-ping","ServicePort":"80","Weight":100},
      {"ServiceName":"web-pong","ServicePort":"80","Weight":0}]}}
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
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:v1"}]
      readinessGates:
        - conditionType: target-health.alb.ingress.k8s.aws/web_web-ping_80
        - conditionType: target-health.alb.ingress.k8s.aws/web_web-pong_80
  strategy:
    canary:
      scaleDownDelaySeconds: 600
      pingPong: {pingService: web-ping, pongService: web-pong}
      trafficRouting:
        alb: {ingress: web, servicePort: 80, rootService: web}
