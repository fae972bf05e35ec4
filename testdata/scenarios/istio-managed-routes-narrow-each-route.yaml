kind: Scenario
about: >-
  Each steered route gets its own copies, in the order of managedRoutes, and a route that is not steered gets none. A
  name that leaves managedRoutes takes its route along.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, step: 3}
  - await:
      field:
        - {object: VirtualService/web, path: '.spec.http[*].name', equals: [admin, shadow, testers, api, testers, primary]}
  - await: {request: {path: /api/items, headers: {x-tester: "on"}, method: POST}, share: {web:v2: 100}}
  - await: {request: {path: /admin, headers: {x-tester: "on"}}, share: {web:v1: 100}}
  - await: {request: {path: /api/items}, share: {web:v1: 75, web:v2: 25}, mirror: {web:v2: 10}}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {trafficRouting: {managedRoutes: null}, steps: [{setWeight: 25}, {pause: {}}]}}}}}
  - await:
      phase: Paused
      step: 1
      field:
        - {object: VirtualService/web, path: '.spec.http[*].name', equals: [admin, api, primary]}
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
  subsets:
    - {name: stable, labels: {app: web}}
    - {name: canary, labels: {app: web}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: admin
      match: [{uri: {prefix: /admin}}]
      route:
        - {destination: {host: web, subset: stable}}
    - name: api
      match: [{uri: {prefix: /api}}]
      rewrite: {uri: /}
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
    - name: primary
      match: [{uri: {exact: /}}, {uri: {prefix: /static}}]
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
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
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      trafficRouting:
        managedRoutes: [{name: shadow}, {name: testers}]
        istio:
          virtualService: {name: web, routes: [api, primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 25
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: "on"}}]}
        - setMirrorRoute: {name: shadow, percentage: 10, match: [{method: {exact: GET}, path: {prefix: /api/items}}]}
        - pause: {}
