kind: Scenario
about: Traffic and pods leave the Deployment as far as the new pods cover, and it is kept at zero afterwards.
script:
  - apply: [Service/web, DestinationRule/web, VirtualService/web, Deployment/web]
  - await: {share: {web:v1: 100}, pods: {web:v1: 4}}
  - images: {web:v1: {atMost: 6}}
  - apply: [Rollout/web]
  - await:
      field:
        - {object: VirtualService/web, path: '.spec.http[0].route[1].weight', equals: 50}
  - await:
      phase: Healthy
      pods: {web:v1: 4}
      field:
        - {object: Deployment/web, path: '.spec.replicas', equals: 0}
  - apply: [Deployment/web]
  - await:
      pods: {web:v1: 4}
      field:
        - {object: Deployment/web, path: '.spec.replicas', equals: 0}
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
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: progressively}
  selector: {matchLabels: {app: web}}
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
