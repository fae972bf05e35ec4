kind: Scenario
about: >-
  A header rule without a name, as older versions of upstream's plugin leave it, is replaced and in the end removed. The
  user's rule to the canary for another value of that header stays.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, request: {headers: {x-tester: a}}, share: {web:v2: 100}}
  - patch:
      object: HTTPRoute/web
      json:
        - {op: remove, path: /metadata/annotations}
        - {op: remove, path: /spec/rules/2/name}
        - {op: remove, path: /spec/rules/2/timeouts}
  - handover: true
  - hold: {request: {headers: {x-tester: a}}, share: {web:v2: 100}, for: 10s}
  - await: {share: {web:v2: 25}, field: [{object: HTTPRoute/web, path: '.spec.rules[2].timeouts.request', equals: 7s}, {object: HTTPRoute/web, path: '.spec.rules[3]', absent: true}]}
  - do: promote
  - await: {phase: Healthy, field: [{object: HTTPRoute/web, path: '.spec.rules[*].matches[*].headers[*].value', equals: b}]}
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
  rules:
    - timeouts: {request: 7s}
      backendRefs:
        - {name: web-stable, port: 80, weight: 100}
        - {name: web-canary, port: 80, weight: 0}
    - matches: [{headers: [{name: x-tester, value: b}]}]
      backendRefs: [{name: web-canary, port: 80}]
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
        managedRoutes: [{name: testers}]
        plugins:
          argoproj-labs/gatewayAPI:
            httpRoute: web
      steps:
        - setWeight: 25
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: a}}]}
        - pause: {}
