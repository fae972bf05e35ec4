kind: Scenario
about: >-
  The canary Ingress has only the paths to the stable Service, and follows the steps, the Rollout's annotations and the
  user's Ingress. That Ingress is never written, and what others add to the canary Ingress stays.
script:
  - apply: all
  - keep: [{object: Ingress/shop, path: .spec}, {object: Ingress/shop, path: .metadata.annotations}]
  - await:
      phase: Healthy
      share: {web:v1: 100}
      field:
        - {object: Ingress/web-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-weight', equals: "0"}
        - {object: Ingress/web-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-by-cookie', equals: beta}
        - {object: Ingress/web-shop-canary, path: '.spec.rules[*].http.paths[*].backend.service.name', equals: web-canary}
        - {object: Ingress/web-shop-canary, path: '.spec.tls[0].secretName', equals: shop}
        - {object: Ingress/web-shop-canary, path: .spec.ingressClassName, equals: nginx}
  - patch: {object: Ingress/web-shop-canary, merge: {metadata: {annotations: {example.com/team: shop}}}}
  - limit: {web:v2: 25}
  - setImage: web:v2
  - await:
      phase: Paused
      share: {web:v1: 75, web:v2: 25}
      field: [{object: Ingress/web-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-weight', equals: "250"}, {object: Ingress/web-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-weight-total', equals: "1000"}]
  - patch: {object: Rollout/web, json: [{op: remove, path: /spec/strategy/canary/trafficRouting/nginx/additionalIngressAnnotations}]}
  - patch: {object: Ingress/shop, json: [{op: replace, path: /spec/rules/0/host, value: store.example}]}
  - await:
      share: {web:v1: 75, web:v2: 25}
      field:
        - {object: Ingress/web-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-by-cookie', absent: true}
        - {object: Ingress/web-shop-canary, path: '.metadata.annotations.example\.com/team', equals: shop}
  - delete: [Ingress/web-shop-canary]
  - await: {share: {web:v1: 75, web:v2: 25}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}, field: [{object: Ingress/web-shop-canary, path: '.metadata.annotations.nginx\.ingress\.kubernetes\.io/canary-weight', equals: "0"}]}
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
  tls: [{hosts: [shop.example], secretName: shop}]
  rules:
    - host: shop.example
      http:
        paths:
          - {path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {name: http}}}}
          - {path: /pay, pathType: Prefix, backend: {service: {name: pay, port: {number: 80}}}}
          - {path: /icons, pathType: Prefix, backend: {resource: {apiGroup: example.com, kind: Bucket, name: icons}}}
    - host: bare.example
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
        maxTrafficWeight: 1000
        nginx:
          stableIngress: shop
          additionalIngressAnnotations: {canary-by-cookie: beta, canary-weight: "90"}
      steps:
        - setWeight: 250
        - pause: {}
