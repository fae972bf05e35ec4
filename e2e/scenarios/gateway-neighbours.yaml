kind: Scenario
about: >-
  A header route opens beside a redirect on another listener, and its prefix is anchored. Under a wildcard host it is
  refused, as is a mirror, which Traefik lacks. No request is lost or taken from the other application.
settle: 4s
script:
  - apply: [HTTPRoute/to-secure]
  - wait: 1s
  - apply: all
  - await: {phase: Healthy, share: {till:v1: 100}}
  - setImage: till:v2
  - await: {phase: Paused, request: {headers: {x-staff: qa-1}}, share: {till:v2: 100}, within: 60s}
  - await: {request: {headers: {x-staff: aqaba}}, share: {till:v1: 100}}
  - do: abort
  - await: {phase: Degraded, pods: {till:v2: 0}, within: 60s}
  - patch: {object: HTTPRoute/till, merge: {spec: {hostnames: [till.shops.example, "*.shops.example"]}}}
  - setImage: till:v3
  - await: {field: [{object: Rollout/till, path: .status.message, matches: 'would outrank .* HTTPRoute default/office'}]}
  - await: {request: {via: HTTPRoute/office, headers: {x-staff: qa-1}}, share: {office:v1: 100}}
  - patch:
      object: Rollout/till
      json: [{op: replace, path: /spec/strategy/canary/steps/1, value: {setMirrorRoute: {name: staff, match: [{method: {exact: GET}}]}}}]
  - patch: {object: HTTPRoute/till, merge: {spec: {hostnames: [till.shops.example]}}}
  - await: {share: {till:v1: 100}, field: [{object: Rollout/till, path: .status.message, matches: does not list HTTPRouteRequestMirror}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: door}
spec: {gatewayClassName: traefik}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: to-secure}
spec:
  parentRefs: [{name: door, sectionName: plain}]
  hostnames: [till.shops.example]
  rules: [{filters: [{type: RequestRedirect, requestRedirect: {scheme: https, statusCode: 301}}]}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: office}
spec:
  selector: {matchLabels: {app: office}}
  template:
    metadata: {labels: {app: office}}
    spec: {containers: [{name: office, image: "office:v1"}]}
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
  hostnames: [till.shops.example]
  rules:
    - backendRefs: [{name: till-stable, port: 80, weight: 100}, {name: till-canary, port: 80, weight: 0}]
---
apiVersion: v1
kind: Service
metadata: {name: office}
spec: {selector: {app: office}, ports: [{name: http, port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: office}
spec:
  parentRefs: [{name: door, sectionName: secure}]
  hostnames: [office.shops.example]
  rules: [{backendRefs: [{name: office, port: 80}]}]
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
      abortScaleDownDelaySeconds: 2
      stableService: till-stable
      canaryService: till-canary
      trafficRouting:
        managedRoutes: [{name: staff}]
        plugins: {argoproj-labs/gatewayAPI: {httpRoute: till}}
      steps:
        - setCanaryScale: {replicas: 1}
        - setHeaderRoute: {name: staff, match: [{headerName: x-staff, headerValue: {prefix: qa}}]}
        - pause: {}
