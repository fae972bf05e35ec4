kind: Scenario
about: >-
  A load balancer's idle Service is pointed before its pods exist. Clients with a session there would get no answer, so
  the rule is refused until it keeps none.
script:
  - apply: all
  - await: {phase: Degraded, field: [{object: Rollout/shop, path: .status.message, matches: 'spec.rules.0..sessionPersistence: .* remove it'}]}
  - patch: {object: HTTPRoute/shop, json: [{op: remove, path: /spec/rules/0/sessionPersistence}]}
  - await: {phase: Healthy}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: alb}
spec: {controllerName: gateway.k8s.aws/alb}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec: {gatewayClassName: alb, listeners: [{name: http, protocol: HTTP, port: 80}]}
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - sessionPersistence: {sessionName: shop}
      backendRefs:
        - {name: shop-stable, port: 80, weight: 100}
        - {name: shop-canary, port: 80, weight: 0}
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
      scaleDownDelaySeconds: 0
      trafficRouting:
        maxTrafficWeight: 10000
        plugins:
          argoproj-labs/gatewayAPI: {httpRoute: shop}
      steps:
        - setWeight: 2500
        - pause: {}
