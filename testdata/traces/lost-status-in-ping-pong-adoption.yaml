kind: Scenario
about: A canary that has most of the traffic in an adoption with steps is not stable for that.
script:
  - apply: [Service/web, Service/web-ping, Service/web-pong, Ingress/web, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - await: {phase: Paused}
  - patch: {object: Rollout/web, merge: {status: null}}
  - hold: {field: [{object: Rollout/web, path: .status.stableRS, absent: true}], for: 10s}
  - finish: true
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-ping}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-pong}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    alb.ingress.kubernetes.io/actions.root: >-
      {"Type":"forward","ForwardConfig":{"TargetGroups":[
      {"ServiceName":"web-ping","ServicePort":"80","Weight":100},
      {"ServiceName":"web-pong","ServicePort":"80","Weight":0}]}}
spec:
  rules:
    - http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: root, port: {name: use-annotation}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: check}
spec: {metrics: [{name: check, provider: {web: {url: "http://web/check"}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
  annotations: {trafficshift/adopt-with-steps: "true"}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}
  strategy:
    canary:
      pingPong: {pingService: web-ping, pongService: web-pong}
      trafficRouting:
        managedRoutes: [{name: testers}, {name: shadow}]
        alb: {ingress: web, servicePort: 80, rootService: root}
      steps:
        - setWeight: 60
        - pause: {}
