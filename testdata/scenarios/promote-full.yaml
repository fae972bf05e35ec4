kind: Scenario
about: A full promotion skips the steps and closes the header route, but waits for the pods.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, step: 2}
  - images: {web:v2: {atMost: 2}}
  - limit: {web:v2: 25}
  - do: promoteFull
  - wait: 3s
  - limit: {}
  - images: {web:v2: {readyAfter: 1s}}
  - await:
      phase: Healthy
      pods: {web:v1: 0, web:v2: 4}
      field:
        - {object: VirtualService/web, path: '.spec.http[*].name', equals: primary}
        - {object: Rollout/web, path: '.status.promoteFull', absent: true}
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
    - name: primary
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
        managedRoutes: [{name: testers}]
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 25
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: "on"}}]}
        - pause: {}
        - setWeight: 50
        - pause: {}
