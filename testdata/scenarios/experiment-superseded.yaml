kind: Scenario
about: A new revision ends the experiment, and starts one of its own.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 20}
  - setImage: web:v2
  - await: {step: 0, share: {web:v1: 80, web:v2: 20}, pods: {web:v1: 3, web:v2: 1}}
  - limit: {web:v2: 20, web:v3: 20}
  - setImage: web:v3
  - await: {share: {web:v1: 80, web:v3: 20}, pods: {web:v1: 3, web:v2: 0, web:v3: 1}}
  - await:
      field:
        - {object: Experiment/web-84c5f745db-2-0, path: '.spec.terminate', equals: true}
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
