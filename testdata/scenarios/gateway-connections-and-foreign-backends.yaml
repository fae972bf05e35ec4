kind: Scenario
about: >-
  TCPRoutes and TLSRoutes in another namespace and of an older version are split too. A backend of that namespace with
  a lane's name is no lane, and keeps its weight and its share.
script:
  - apply: all
  - keep: [{object: TCPRoute/db, path: '.spec.rules[0].backendRefs[2]'}]
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, request: {via: TCPRoute/db}, share: {web:v1: 60, web:v2: 20}}
  - await: {request: {via: TLSRoute/vault}, share: {web:v1: 75, web:v2: 25}}
  - do: promote
  - await: {phase: Healthy, request: {via: TCPRoute/db}, share: {web:v2: 80}}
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
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TCPRoute
metadata: {name: db, namespace: edge}
spec:
  parentRefs: [{name: edge}]
  rules:
    - backendRefs:
        - {name: web-stable, namespace: default, port: 80, weight: 80}
        - {name: web-canary, namespace: default, port: 80, weight: 0}
        - {name: web-canary, port: 80, weight: 20}
---
apiVersion: gateway.networking.k8s.io/v1
kind: TLSRoute
metadata: {name: vault, namespace: edge}
spec:
  parentRefs: [{name: edge}]
  hostnames: [vault.example]
  rules:
    - backendRefs:
        - {name: web-stable, namespace: default, port: 80, weight: 100}
        - {name: web-canary, namespace: default, port: 80, weight: 0}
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
        plugins:
          argoproj-labs/gatewayAPI:
            namespace: edge
            tcpRoute: db
            tlsRoutes: [{name: vault}]
      steps:
        - setWeight: 25
        - pause: {}
