kind: Scenario
about: A Gateway of the AWS controller is a load balancer. Its targets get time to register, and no weight is above 999.
albSettle: 10s
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: shop:v2
  - hold: {share: {shop:v1: 100}, for: 9s}
  - await: {phase: Paused, field: [{object: HTTPRoute/shop, path: '.spec.rules[0].backendRefs[*].weight', equals: [750, 249]}]}
  - do: promote
  - await: {phase: Healthy, share: {shop:v2: 100}, pods: {shop:v1: 0}}
  - setImage: shop:v3
  - await: {phase: Paused}
  - do: abort
  - await: {phase: Degraded, share: {shop:v2: 100}}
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
    - backendRefs:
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
