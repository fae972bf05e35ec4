kind: Scenario
about: The weights and the header route go into the delegate, and the root stays as written.
script:
  - apply: all
  - await: {phase: Healthy, request: {via: VirtualService/root}, share: {web:v1: 100}}
  - keep: [{object: VirtualService/root, path: .spec}]
  - setImage: web:v2
  - await: {phase: Paused, request: {via: VirtualService/root}, share: {web:v1: 50, web:v2: 50}}
  - await: {request: {via: VirtualService/root, headers: {x-tester: "on"}}, share: {web:v2: 100}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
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
apiVersion: networking.istio.io/v1alpha3
kind: VirtualService
metadata: {name: root}
spec:
  hosts: [web]
  http:
    - delegate: {name: web}
---
apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata: {name: web}
spec:
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      trafficRouting:
        managedRoutes: [{name: testers}]
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: "on"}}]}
        - pause: {}
