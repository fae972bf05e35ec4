kind: Scenario
about: >-
  The Rollout steers an HTTPRoute. With dynamicStableScale, stable keeps a pod at weight 0 in any update in which a route of
  another kind has sent to its Service.
script:
  - apply: [Service/web-stable, Service/web-canary, HTTPRoute/web, Ingress/office, Rollout/web]
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 100}, pods: {web:v1: 1}}
  - hold: {request: {via: Ingress/office}, share: {web:v1: 100}, for: 30s}
  - finish: true
  - apply: [VirtualService/mesh]
  - delete: [Ingress/office]
  - setImage: web:v3
  - await: {phase: Paused, share: {web:v3: 100}, pods: {web:v2: 1}}
  - hold: {request: {via: VirtualService/mesh}, share: {web:v2: 100}, for: 30s}
  - delete: [VirtualService/mesh]
  - hold: {pods: {web:v2: 1}, for: 30s}
  - finish: true
  - setImage: web:v4
  - await: {phase: Paused, pods: {web:v3: 0}}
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
  parentRefs: [{name: edge}]
  rules:
    - backendRefs: [{name: web-stable, port: 80, weight: 100}, {name: web-canary, port: 80, weight: 0}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: office}
spec:
  ingressClassName: nginx
  rules:
    - http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {number: 80}}}}]}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: mesh}
spec:
  hosts: [web.internal]
  http: [{route: [{destination: {host: web-stable}}]}]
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
      stableService: web-stable
      canaryService: web-canary
      dynamicStableScale: true
      trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}}
      steps: [{setWeight: 100}, {pause: {}}]
