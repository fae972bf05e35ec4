kind: Scenario
about: >-
  Stable is sick, the superseded canary carries half the traffic, and a third revision is allowed a quarter. Two
  lanes cannot satisfy all that, so the Rollout waits and names the way out, which works.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, step: 1}
  - do: promote
  - await: {phase: Paused, step: 3, share: {web:v2: 50}}
  - images: {web:v1: {atMost: 1}}
  - await: {pods: {web:v1: 1}}
  - wait: 3s
  - limit: {web:v3: 25}
  - setImage: web:v3
  - wait: 6s
  - hold: {share: {web:v1: 50, web:v2: 50}, field: [{object: Rollout/web, path: .status.message, matches: promote --full}], for: 4s}
  - limit: {}
  - do: promoteFull
  - await: {phase: Healthy, share: {web:v3: 100}, pods: {web:v2: 0, web:v3: 4}}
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
      scaleDownDelaySeconds: 2
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 25
        - pause: {}
        - setWeight: 50
        - pause: {}
