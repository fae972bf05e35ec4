kind: Scenario
about: >-
  The most specific match wins, so a mirror's copy of a rule could take requests from the user's rules and from a header
  route. It takes none, and under a prefix rewrite it rewrites paths as its original does.
script:
  - apply: all
  - await: {phase: Healthy, request: {path: /shop/admin}, share: {admin:v1: 100}}
  - setImage: web:v2
  - await:
      phase: Paused
      request: {path: /shop/orders/7}
      share: {web:v1: 75, web:v2: 25}
      mirror: {web:v2: 100}
      field: [{object: HTTPRoute/web, path: '.spec.rules[?(@.name=="shadow")].filters[0].urlRewrite.path.replacePrefixMatch', equals: /v2/orders}]
  - hold: {request: {path: /shop/orders/7, headers: {x-tester: a}}, share: {web:v2: 100}, for: 1s}
  - hold: {request: {path: /shop/orders/7, headers: {x-staff: "yes"}}, share: {admin:v1: 100}, mirror: {web:v2: 0}, for: 1s}
  - hold: {request: {path: /shop/admin/users}, share: {admin:v1: 100}, mirror: {web:v2: 0}, for: 1s}
  - do: abort
  - await: {phase: Degraded, field: [{object: HTTPRoute/web, path: '.spec.rules[*].name', equals: [main, admin]}]}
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
apiVersion: v1
kind: Service
metadata: {name: admin}
spec:
  selector: {app: admin}
  ports: [{name: http, port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: admin}
spec:
  selector: {matchLabels: {app: admin}}
  template:
    metadata: {labels: {app: admin}}
    spec: {containers: [{name: admin, image: "admin:v1"}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: edge}]
  rules:
    - name: main
      matches: [{path: {value: /shop}}]
      filters: [{type: URLRewrite, urlRewrite: {path: {type: ReplacePrefixMatch, replacePrefixMatch: /v2}}}]
      backendRefs:
        - {name: web-stable, port: 80, weight: 100}
        - {name: web-canary, port: 80, weight: 0}
    - name: admin
      matches: [{path: {value: /shop/admin}}, {path: {value: /shop}, headers: [{name: x-staff, value: "yes"}]}]
      backendRefs: [{name: admin, port: 80}]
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
        managedRoutes: [{name: testers}, {name: shadow}]
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoute: web
      steps:
        - setWeight: 25
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: a}}]}
        - setMirrorRoute: {name: shadow, match: [{path: {prefix: /shop/orders}}, {path: {prefix: /shop/admin/users}}]}
        - pause: {}
