kind: Scenario
about: A header step becomes the canary Ingress's header test, with a prefix taken literally, and an abort removes it.
script:
  - apply: all
  - await: {phase: Healthy}
  - limit: {web:v2: 0}
  - setImage: web:v2
  - await: {phase: Paused, request: {headers: {x-tester: qa.1}}, share: {web:v2: 100}}
  - hold: {request: {headers: {x-tester: qa-1}}, share: {web:v1: 100}, for: 1s}
  - hold: {request: {headers: {x-tester: no-qa.1}}, share: {web:v1: 100}, for: 1s}
  - do: abort
  - await: {phase: Degraded, pods: {web:v2: 0}, field: [{object: Ingress/web-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-by-header', absent: true}]}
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
metadata: {name: shop}
spec:
  ingressClassName: nginx
  rules:
    - host: shop.example
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {number: 80}}}}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        managedRoutes: [{name: testers}]
        nginx: {stableIngress: shop}
      steps:
        - setCanaryScale: {replicas: 1}
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {prefix: qa.}}]}
        - pause: {}
