kind: Scenario
about: Each of 1,000 users sees one version within a step, and goes back only at a sync or an abort, through a VirtualService.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 90, web:v2: 10}, within: 60s}
  - do: promote
  - await: {phase: Paused, step: 3, share: {web:v1: 50, web:v2: 50}, within: 60s}
  - replace: [VirtualService/web]
  - await: {share: {web:v1: 50, web:v2: 50}, within: 60s}
  - do: abort
  - await: {phase: Degraded, share: {web:v1: 100}, pods: {web:v2: 0}, within: 60s}
  - do: retry
  - await: {phase: Paused, step: 1, share: {web:v1: 90, web:v2: 10}, within: 60s}
  - do: promoteFull
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}, within: 60s}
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
  annotations: {trafficshift/sticky-by: "header:X-User"}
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
        - setWeight: 10
        - pause: {}
        - setWeight: 50
        - pause: {}
