kind: Scenario
about: >-
  ingress-nginx splits by backend, so a second Ingress to the stable Service gets the canary's share although the
  Rollout does not list it.
script:
  - apply: all
  - await: {phase: Healthy, share: {shop:v1: 100}}
  - setImage: shop:v2
  - await: {phase: Paused, share: {shop:v1: 75, shop:v2: 25}}
  - await: {request: {via: Ingress/shop-admin, host: admin.example}, share: {shop:v1: 75, shop:v2: 25}, within: 5s}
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
spec:
  ingressClassName: nginx
  rules:
    - host: shop.example
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: shop-stable, port: {number: 80}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop-admin
spec:
  ingressClassName: nginx
  rules:
    - host: admin.example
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
