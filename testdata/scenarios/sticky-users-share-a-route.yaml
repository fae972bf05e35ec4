kind: Scenario
about: Two Rollouts keep their users in one HTTPRoute, take no request of a third rule, repair a sync, and leave nothing behind.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - {setImage: "web:v2", rollout: web}
  - {setImage: "api:v2", rollout: api}
  - {await: {phase: Paused}, rollout: web}
  - {await: {phase: Paused}, rollout: api}
  - {hold: {request: {headers: {x-user: u24}}, share: {web:v2: 100}, for: 15s}, rollout: web}
  - {await: {request: {path: "/?old=1", headers: {x-user: u24}}, share: {web:v1: 100}}, rollout: web}
  - {await: {request: {path: /api, headers: {x-user: u25}}, share: {api:v1: 100}}, rollout: api}
  - patch: {object: HTTPRoute/shop, json: [{op: remove, path: /spec/rules/4}]}
  - {await: {request: {headers: {x-user: u24}}, share: {web:v2: 100}, within: 1s}, rollout: web}
  - replace: [HTTPRoute/shop]
  - {await: {request: {path: /api, headers: {x-user: u24}}, share: {api:v2: 100}, within: 5s}, rollout: api}
  - {await: {request: {headers: {x-user: u24}}, share: {web:v2: 100}, within: 5s}, rollout: web}
  - {do: abort, rollout: api}
  - {await: {request: {path: /api, headers: {x-user: u00}}, share: {api:v1: 100}, within: 1s}, rollout: api}
  - finish: true
  - {await: {field: [{object: HTTPRoute/shop, path: ".spec.rules[*].name", equals: [web, old, api]}]}, rollout: web}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - name: web
      backendRefs: [{name: web-stable, port: 80, weight: 100}, {name: web-canary, port: 80, weight: 0}]
    - name: old
      matches: [{queryParams: [{name: old, value: "1"}]}]
      backendRefs: [{name: web-stable, port: 80}]
    - name: api
      matches: [{path: {value: /api}}]
      backendRefs: [{name: api-stable, port: 80, weight: 100}, {name: api-canary, port: 80, weight: 0}]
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
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
  annotations: {trafficshift/sticky-by: "header:x-user"}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      stableService: web-stable
      canaryService: web-canary
      trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: shop}}}
      steps: [{setWeight: 25}, {pause: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: api-stable}
spec: {selector: {app: api}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: api-canary}
spec: {selector: {app: api}, ports: [{name: http, port: 80}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: api
  annotations: {trafficshift/sticky-by: "header:x-user"}
spec:
  replicas: 2
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec: {containers: [{name: api, image: "api:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      stableService: api-stable
      canaryService: api-canary
      trafficRouting: {plugins: {argoproj-labs/gatewayAPI: {httpRoute: shop}}}
      steps: [{setWeight: 25}, {pause: {}}]
