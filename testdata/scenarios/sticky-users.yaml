kind: Scenario
about: Users move only forward as the weight rises, keep their version after a sync, and all go back in an abort.
proxyLag: 2s
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 90, web:v2: 10}}
  - hold: {request: {headers: {cookie: "theme=99; session=u09"}}, share: {web:v2: 100}, for: 1s}
  - hold: {request: {headers: {cookie: "theme=00; session=u10"}}, share: {web:v1: 100}, for: 1s}
  - hold: {request: {headers: {cookie: "theme=00"}}, share: {web:v1: 90, web:v2: 10}, for: 1s}
  - do: promote
  - hold: {request: {headers: {cookie: "session=u09"}}, share: {web:v2: 100}, for: 10s}
  - await: {phase: Paused, step: 5, request: {headers: {cookie: "session=u49"}}, share: {web:v2: 100}}
  # A tester gets the canary whatever the ending, and a mirrored request keeps its version.
  - await: {request: {headers: {cookie: "session=u99", x-tester: a}}, share: {web:v2: 100}}
  - await: {request: {path: /api, headers: {cookie: "session=u50"}}, share: {web:v1: 100}, mirror: {web:v2: 100}}
  - replace: [VirtualService/web]
  - await: {request: {headers: {cookie: "session=u49"}}, share: {web:v2: 100}, within: 5s}
  - do: abort
  - await: {request: {headers: {cookie: "session=u00"}}, share: {web:v1: 100}, within: 1s}
  - await: {phase: Degraded, field: [{object: VirtualService/web, path: ".spec.http[*].name", equals: primary}]}
  - do: retry
  - await: {phase: Paused, step: 1}
  - do: promoteFull
  - hold: {request: {headers: {cookie: "session=u09"}}, share: {web:v2: 100}, for: 20s}
  - await: {phase: Healthy, field: [{object: VirtualService/web, path: ".spec.http[*].name", equals: primary}]}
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
      trafficRouting:
        managedRoutes: [{name: testers}, {name: shadow}]
        istio:
          virtualService: {name: web}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 10
        - pause: {}
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: a}}]}
        - setMirrorRoute: {name: shadow, match: [{path: {prefix: /api}}]}
        - setWeight: 50
        - pause: {}
