kind: Scenario
about: >-
  An Ingress that leaves the list in mid-update loses its canary Ingress, and is still split with its backend. The
  other's is deleted once the router has left the spec and the update has ended.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, request: {via: Ingress/office}, share: {web:v2: 25}}
  - patch: {object: Rollout/web, json: [{op: remove, path: /spec/strategy/canary/trafficRouting/nginx/stableIngresses/1}]}
  - await: {request: {via: Ingress/office}, share: {web:v2: 25}, field: [{object: Ingress/web-office-canary, path: .metadata.name, absent: true}]}
  - hold: {phase: Paused, share: {web:v2: 25}, for: 5s}
  - patch: {object: Rollout/web, json: [{op: remove, path: /spec/strategy/canary/trafficRouting}, {op: remove, path: /spec/strategy/canary/scaleDownDelaySeconds}]}
  - finish: true
  - await: {request: {via: Ingress/shop}, share: {web:v2: 100}, field: [{object: Ingress/web-shop-canary, path: .metadata.name, absent: true}]}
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: office}
spec:
  ingressClassName: nginx
  rules:
    - host: office.example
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
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        nginx: {stableIngresses: [shop, office]}
      steps:
        - setWeight: 25
        - pause: {}
