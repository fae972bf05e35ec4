kind: Scenario
about: >-
  ingress-nginx splits nothing on an Ingress that passes TLS through, so the Rollout is refused.
script:
  - apply: all
  - wait: 4s
  - setImage: shop:v2
  - await: {field: [{object: Rollout/shop, path: .status.message, matches: 'ssl-passthrough'}], within: 10s}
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
    nginx.ingress.kubernetes.io/ssl-passthrough: "true"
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
      dynamicStableScale: true
      trafficRouting:
        nginx: {stableIngress: shop}
      steps:
        - setWeight: 75
        - pause: {}
