kind: Scenario
about: A path to the canary Service turns the weight off in mid-update. Stable then has every request, and gets its pods back.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: shop:v2
  - await: {phase: Paused, share: {shop:v2: 75}, pods: {shop:v1: 1}}
  - patch:
      object: Ingress/shop
      json: [{op: add, path: /spec/rules/0/http/paths/-, value: {path: /trial, pathType: Prefix, backend: {service: {name: shop-canary, port: {number: 80}}}}}]
  - await: {share: {shop:v1: 100}, pods: {shop:v1: 4}, field: [{object: Rollout/shop, path: .status.message, matches: 'sends to Service "shop-canary" too'}]}
  - do: abort
  - await: {share: {shop:v1: 100}, pods: {shop:v2: 0}}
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
