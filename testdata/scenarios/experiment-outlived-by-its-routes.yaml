kind: Scenario
about: The Rollout is deleted mid-experiment. The arms' Services go with it, and so do their destinations.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 20}
  - setImage: web:v2
  - await: {step: 0, share: {web:v1: 80, web:v2: 20}, pods: {web:v1: 3, web:v2: 1}}
  - delete: [Rollout/web]
  - await:
      field:
        - {object: VirtualService/web, path: '.spec.http[0].route[*].weight', equals: [100, 0]}
        - {object: Service/web-stable, path: '.spec.selector.rollouts-pod-template-hash', absent: true}
---
apiVersion: v1
kind: Service
metadata: {name: web-stable}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      route:
        - {destination: {host: web-stable}, weight: 100}
        - {destination: {host: web-canary}, weight: 0}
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
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
      steps:
        - experiment:
            scaleDownDelaySeconds: 1
            templates:
              - {name: baseline, specRef: stable, weight: 10}
              - {name: candidate, specRef: canary, weight: 20}
