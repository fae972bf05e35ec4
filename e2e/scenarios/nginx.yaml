kind: Scenario
about: A sync, a third revision, an abort and a promotion lose no request through a canary Ingress.
# Traefik applies at most one configuration in 2 seconds.
settle: 4s
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v1: 75, web:v2: 25}, within: 60s}
  - replace: [Ingress/shop, Service/web-stable, Service/web-canary]
  - wait: 1s
  - await: {share: {web:v1: 75, web:v2: 25}, within: 60s}
  - setImage: web:v3
  - await: {phase: Paused, share: {web:v1: 75, web:v3: 25}, pods: {web:v2: 0}, within: 60s}
  - do: abort
  - await: {phase: Degraded, share: {web:v1: 100}, pods: {web:v3: 0}, within: 60s}
  - do: retry
  - await: {phase: Paused, share: {web:v1: 75, web:v3: 25}, within: 60s}
  - do: promote
  - await: {phase: Healthy, share: {web:v3: 100}, pods: {web:v1: 0}, within: 60s}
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
        nginx: {stableIngress: shop}
      steps:
        - setWeight: 25
        - pause: {}
