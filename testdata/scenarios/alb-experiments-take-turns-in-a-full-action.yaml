kind: Scenario
about: Each experiment fills the action, so the second one's arms are named only once the first one's have been dropped.
script:
  - apply: all
  - await: {phase: Healthy, pods: {web:v1: 2}}
  - setImage: web:v2
  - await: {phase: Healthy, pods: {web:v1: 0, web:v2: 2}, within: 60s}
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
    alb.ingress.kubernetes.io/target-type: ip
    alb.ingress.kubernetes.io/actions.web: >-
      {"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"web-stable","servicePort":"80","weight":100},{"serviceName":"web-canary","servicePort":"80","weight":0},{"targetGroupARN":"arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/legacy/0123456789abcdef","weight":10}]}}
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
    spec:
      containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        alb: {ingress: web, servicePort: 80, rootService: web}
      steps:
        - experiment:
            duration: 1s
            scaleDownDelaySeconds: 1
            templates:
              - {name: a, specRef: stable, weight: 10}
              - {name: b, specRef: canary, weight: 10}
        - experiment:
            duration: 1s
            scaleDownDelaySeconds: 1
            templates:
              - {name: a, specRef: stable, weight: 10}
              - {name: b, specRef: canary, weight: 10}
