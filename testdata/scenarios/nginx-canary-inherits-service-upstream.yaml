kind: Scenario
about: >-
  ingress-nginx reads service-upstream from the canary Ingress itself, so that Ingress gets the user's value and the
  canary is reached through its cluster address, as a mesh beside the proxy needs.
script:
  - apply: all
  - await: {phase: Healthy, share: {shop:v1: 100}}
  - setImage: shop:v2
  - await: {phase: Paused}
  - await: {field: [{object: Ingress/shop-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/service-upstream', equals: "true"}], within: 5s}
---
apiVersion: v1
kind: Service
metadata: {name: shop-stable}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: shop-canary}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations:
    nginx.ingress.kubernetes.io/service-upstream: "true"
spec:
  ingressClassName: nginx
  rules:
    - host: shop.example
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: shop-stable, port: {number: 80}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: app, image: "shop:v1"}]}
  strategy:
    canary:
      stableService: shop-stable
      canaryService: shop-canary
      scaleDownDelaySeconds: 2
      trafficRouting:
        nginx: {stableIngress: shop}
      steps:
        - setWeight: 25
        - pause: {}
