kind: Scenario
about: A GitOps sync wipes the arms' subsets and destinations, and they come back.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 20}
  - setImage: web:v2
  - await: {step: 0, share: {web:v1: 80, web:v2: 20}, pods: {web:v1: 3, web:v2: 1}}
  - apply: [VirtualService/web, DestinationRule/web]
  - await: {share: {web:v1: 100}}
  - await: {share: {web:v1: 80, web:v2: 20}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
  - await:
      field:
        - {object: VirtualService/web, path: '.spec.http[0].route[2]', absent: true}
        - {object: DestinationRule/web, path: '.spec.subsets[*].name', equals: [stable, canary]}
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
