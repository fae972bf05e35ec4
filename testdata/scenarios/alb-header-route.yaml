kind: Scenario
about: A header route stands only in front of the paths that reach this Rollout, and comes back after a GitOps sync.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, request: {headers: {x-tester: "on"}}, share: {web:v2: 100}}
  - await: {request: {path: /legacy, headers: {x-tester: "on"}}, share: {legacy:v1: 100}}
  - apply: [Ingress/web]
  - await: {share: {web:v1: 50, web:v2: 50}}
  - await: {request: {headers: {x-tester: "on"}}, share: {web:v2: 100}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
  - await:
      field:
        - {object: Ingress/web, path: '.spec.rules[0].http.paths[*].backend.service.name', equals: [legacy, web]}
        - {object: Ingress/web, path: '.metadata.annotations.alb\.ingress\.kubernetes\.io/conditions\.testers', absent: true}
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
      {"Type":"forward","ForwardConfig":{"TargetGroups":[
      {"ServiceName":"web-stable","ServicePort":"80","Weight":100},
      {"ServiceName":"web-canary","ServicePort":"80","Weight":0}]}}
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - {path: /legacy, pathType: Prefix, backend: {service: {name: legacy, port: {number: 80}}}}
          - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: use-annotation}}}}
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
        managedRoutes: [{name: testers}]
        alb: {ingress: web, servicePort: 80, rootService: web}
      steps:
        - setWeight: 50
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: "on"}}]}
        - pause: {}
