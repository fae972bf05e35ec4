kind: Scenario
about: >-
  A policy comes to name the steered rule in mid-update, so the header route cannot be written. Its step does not
  complete until the policy covers the whole route.
script:
  - apply: [Service/till-stable, Service/till-canary, HTTPRoute/till, Rollout/till]
  - await: {phase: Healthy}
  - setImage: till:v2
  - await: {phase: Paused, step: 1}
  - apply: [SecurityPolicy/members-only]
  - do: promote
  - hold: {request: {headers: {x-staff: a}}, share: {till:v1: 100}, for: 20s}
  - patch: {object: SecurityPolicy/members-only, merge: {spec: {targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: till}]}}}
  - await: {phase: Paused, step: 4, request: {headers: {x-staff: a}}, share: {till:v2: 100}}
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
    - name: members
      backendRefs: [{name: till-stable, port: 80, weight: 100}, {name: till-canary, port: 80, weight: 0}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: members-only}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: HTTPRoute, name: till, sectionName: members}]
  basicAuth: {users: {name: members}}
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
        managedRoutes: [{name: staff}]
        plugins: {argoproj-labs/gatewayAPI: {httpRoute: till}}
      steps:
        - setCanaryScale: {replicas: 1}
        - pause: {}
        - setHeaderRoute: {name: staff, match: [{headerName: x-staff, headerValue: {exact: a}}]}
        - setWeight: 50
        - pause: {}
