kind: Scenario
about: A canary that the gateway may not send to gets no weight.
settle: 4s
script:
  - apply: all
  - await: {phase: Healthy, share: {till:v1: 100}}
  - setImage: till:v2
  - await: {field: [{object: Rollout/shop/till, path: .status.message, matches: ReferenceGrant}]}
  - hold: {share: {till:v1: 100}, for: 15s}
---
apiVersion: v1
kind: Service
metadata: {namespace: shop, name: till-stable}
spec: {selector: {app: till}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {namespace: shop, name: till-canary}
spec: {selector: {app: till}, ports: [{name: http, port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: till, namespace: edge}
spec:
  parentRefs: [{name: door, sectionName: secure}]
  hostnames: [till.example]
  rules:
    - backendRefs: [{name: till-stable, namespace: shop, port: 80, weight: 100}, {name: till-canary, namespace: shop, port: 80, weight: 0}]
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: ReferenceGrant
metadata: {namespace: shop, name: from-edge}
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: edge}]
  to: [{group: "", kind: Service, name: till-stable}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {namespace: shop, name: till}
spec:
  replicas: 4
  selector: {matchLabels: {app: till}}
  template:
    metadata: {labels: {app: till}}
    spec: {containers: [{name: till, image: "till:v1"}]}
  strategy:
    canary:
      stableService: till-stable
      canaryService: till-canary
      trafficRouting:
        plugins: {argoproj-labs/gatewayAPI: {namespace: edge, httpRoute: till}}
      steps:
        - setWeight: 50
        - pause: {duration: 20s}
