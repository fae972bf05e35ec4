kind: Scenario
about: >-
  A Rollout that comes back from a backup without its status takes what the stable lane selects as stable, and runs
  its steps.
script:
  - apply: [Service/web, DestinationRule/web, VirtualService/web, ReplicaSet/web-one]
  - await: {pods: {web:v1: 4}}
  - limit: {web:v2: 50}
  - apply: [Rollout/web]
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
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
    - {name: stable, labels: {app: web, rollouts-pod-template-hash: one}}
    - {name: canary, labels: {app: web, rollouts-pod-template-hash: one}}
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
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-one
  labels: {app: web, rollouts-pod-template-hash: one}
  annotations: {rollout.argoproj.io/revision: "1"}
spec:
  replicas: 4
  selector: {matchLabels: {app: web, rollouts-pod-template-hash: one}}
  template:
    metadata: {labels: {app: web, rollouts-pod-template-hash: one}}
    spec: {containers: [{name: web, image: "web:v1"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v2"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - pause: {}
