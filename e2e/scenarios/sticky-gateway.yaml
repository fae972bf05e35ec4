kind: Scenario
about: Each of 1,000 users sees one version within a step, and goes back only at a sync or an abort, through an HTTPRoute.
# Traefik applies at most one configuration in 2 seconds.
settle: 4s
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 90, web:v2: 10}, within: 60s}
  - do: promote
  - await: {phase: Paused, step: 3, share: {web:v1: 50, web:v2: 50}, within: 60s}
  - replace: [HTTPRoute/web]
  - await: {share: {web:v1: 50, web:v2: 50}, within: 60s}
  - do: abort
  - await: {phase: Degraded, share: {web:v1: 100}, pods: {web:v2: 0}, within: 60s}
  - do: retry
  - await: {phase: Paused, step: 1, share: {web:v1: 90, web:v2: 10}, within: 60s}
  - do: promoteFull
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}, within: 60s}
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example]
  rules:
    - name: main
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x-site, value: north}]}}]
      backendRefs:
        - {name: web-stable, port: 80, weight: 100}
        - {name: web-canary, port: 80, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
  annotations: {trafficshift/sticky-by: "cookie:session"}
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
            httpRoute: web
      steps:
        - setWeight: 10
        - pause: {}
        - setWeight: 50
        - pause: {}
