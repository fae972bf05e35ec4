kind: Scenario
about: A route whose parent reports an older generation has not arrived, and the settle time starts when it no longer does.
proxyLag: 2s
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 50}}
  - wait: 5s
  - freeze: 60s
  - do: promote
  - wait: 5s
  - hold: {pods: {web:v1: 2}, field: [{object: Rollout/web, path: .status.message, matches: has read generation}], for: 54s}
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}, within: 60s}
---
apiVersion: v1
kind: Service
metadata: {name: web-stable}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: door, sectionName: secure}]
  hostnames: [web.example]
  rules:
    - backendRefs: [{name: web-stable, port: 80, weight: 100}, {name: web-canary, port: 80, weight: 0}]
status:
  parents:
    - parentRef: {name: door, sectionName: secure}
      controllerName: traefik.io/gateway-controller
      conditions: [{type: Accepted, status: "True"}]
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
      dynamicStableScale: true
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}
      steps:
        - setWeight: 50
        - pause: {}
