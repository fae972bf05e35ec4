kind: Scenario
about: The identifier can be added, changed and removed in mid-update. A mistyped one starts nothing and holds up no abort, and a deletion leaves no route.
proxyLag: 2s
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, request: {headers: {x-user: u24}}, share: {web:v1: 75, web:v2: 25}}
  - patch: {object: Rollout/web, merge: {metadata: {annotations: {trafficshift/sticky-by: "header:X-User"}}}}
  - await: {request: {headers: {x-user: u24}}, share: {web:v2: 100}, within: 1s}
  - patch: {object: Rollout/web, merge: {metadata: {annotations: {trafficshift/sticky-by: "cookie:session"}}}}
  - await: {request: {headers: {x-user: u24, cookie: session=u25}}, share: {web:v1: 100}, within: 1s}
  - patch: {object: Rollout/web, merge: {metadata: {annotations: {trafficshift/sticky-by: null}}}}
  - await: {field: [{object: VirtualService/web, path: ".spec.http[*].name", equals: primary}], within: 1s}
  - patch: {object: Rollout/web, merge: {metadata: {annotations: {trafficshift/sticky-by: "header:x-user"}}}}
  - await: {request: {headers: {x-user: u24}}, share: {web:v2: 100}, within: 1s}
  # The last valid identifier stays in force, and is repaired.
  - patch: {object: Rollout/web, merge: {metadata: {annotations: {trafficshift/sticky-by: "heder:x-user"}}}}
  - setImage: web:v3
  - replace: [VirtualService/web]
  - await: {phase: Degraded, request: {headers: {x-user: u24}}, share: {web:v2: 100}, within: 5s}
  - hold: {request: {headers: {x-user: u25}}, share: {web:v1: 100}, pods: {web:v3: 0}, for: 5s}
  - do: abort
  - await: {share: {web:v1: 100}, field: [{object: VirtualService/web, path: ".spec.http[*].name", equals: primary}], within: 1s}
  - patch: {object: Rollout/web, merge: {metadata: {annotations: {trafficshift/sticky-by: "header:x-user"}}}}
  - await: {phase: Paused, request: {headers: {x-user: u24}}, share: {web:v3: 100}}
  # A sync that ignores the added routes reverts only the weights.
  - patch:
      object: VirtualService/web
      json: [{op: add, path: /spec/http/2/route/0/weight, value: 100}, {op: add, path: /spec/http/2/route/1/weight, value: 0}]
  - hold: {request: {headers: {x-user: u24}}, share: {web:v3: 100}, for: 5s}
  - await: {share: {web:v1: 75, web:v3: 25}}
  - delete: [Rollout/web]
  - await: {field: [{object: VirtualService/web, path: ".spec.http[*].name", equals: primary}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets: [{name: stable, labels: {app: web}}, {name: canary, labels: {app: web}}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      timeout: 5s
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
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
      trafficRouting:
        istio:
          virtualService: {name: web}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 25
        - pause: {}
