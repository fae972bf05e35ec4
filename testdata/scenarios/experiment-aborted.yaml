kind: Scenario
about: An abort takes the weight off the arms, then their subsets and their pods. A retry starts another experiment.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 20}
  - setImage: web:v2
  - await: {step: 0, share: {web:v1: 80, web:v2: 20}, pods: {web:v1: 3, web:v2: 1}}
  - do: abort
  - await:
      phase: Degraded
      pods: {web:v1: 2, web:v2: 0}
      field:
        - {object: VirtualService/web, path: '.spec.http[0].route[2]', absent: true}
        - {object: DestinationRule/web, path: '.spec.subsets[*].name', equals: [stable, canary]}
  - do: retry
  - await:
      share: {web:v1: 80, web:v2: 20}
      field:
        - {object: Rollout/web, path: '.status.canary.currentExperiment', equals: web-84c5f745db-2-0-1}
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
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - experiment:
            scaleDownDelaySeconds: 1
            templates:
              - {name: baseline, specRef: stable, weight: 10}
              - {name: candidate, specRef: canary, weight: 20}
