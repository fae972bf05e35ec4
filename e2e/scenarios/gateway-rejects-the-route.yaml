kind: Scenario
about: No weight goes to the canary of a route whose status rejects it.
settle: 4s
script:
  - apply: all
  - await: {phase: Healthy, share: {till:v1: 100}}
  - setImage: till:v2
  - await: {field: [{object: Rollout/till, path: .status.message, matches: ResolvedRefs=False}]}
  - hold: {share: {till:v1: 100}, for: 15s}
---
apiVersion: v1
kind: Service
metadata: {name: till-stable}
spec: {selector: {app: till}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: till-canary}
spec: {selector: {app: till}, ports: [{name: http, port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: till}
spec:
  parentRefs: [{name: door, sectionName: secure}]
  hostnames: [till.example]
  rules:
    - backendRefs: [{name: till-stable, port: 80, weight: 100}, {name: till-canary, port: 80, weight: 0}]
    - matches: [{path: {value: /gone}}]
      backendRefs: [{name: gone, port: 80}]
# A real API server drops this, and Traefik writes its own.
status:
  parents:
    - parentRef: {name: door, sectionName: secure}
      controllerName: traefik.io/gateway-controller
      conditions: [{type: ResolvedRefs, status: "False", reason: BackendNotFound, message: Service gone not found}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: till}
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
        plugins: {argoproj-labs/gatewayAPI: {httpRoute: till}}
      steps:
        - setWeight: 50
        - pause: {duration: 20s}
