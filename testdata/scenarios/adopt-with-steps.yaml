kind: Scenario
about: With the annotation, the steps run while traffic leaves the Deployment, and an abort gives it back.
script:
  - apply: [Service/web, DestinationRule/web, VirtualService/web, Deployment/web]
  - await: {share: {web:v1: 100}, pods: {web:v1: 4}}
  - apply: [Rollout/web]
  - await:
      phase: Paused
      pods: {web:v1: 6}
      field:
        - {object: VirtualService/web, path: '.spec.http[0].route[1].weight', equals: 50}
        - {object: Deployment/web, path: '.spec.replicas', equals: 4}
  - do: abort
  - await:
      phase: Degraded
      pods: {web:v1: 4}
      field:
        - {object: VirtualService/web, path: '.spec.http[0].route[0].weight', equals: 100}
  - do: retry
  - await: {phase: Paused, step: 1}
  - do: promote
  - await:
      phase: Healthy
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
metadata: {name: web, annotations: {trafficshift/adopt-with-steps: "true"}}
spec:
  replicas: 4
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}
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
