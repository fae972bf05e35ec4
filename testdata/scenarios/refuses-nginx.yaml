kind: Scenario
about: A Rollout with another router is refused by name, and nothing is touched.
script:
  - apply: [Service/web-stable, Service/web-canary]
  - keep: [{object: Service/web-stable, path: .spec.selector}]
  - apply: [Rollout/web]
  - await:
      phase: Degraded
      field:
        - {object: Rollout/web, path: '.status.message', matches: nginx}
  - hold: {pods: {web:v1: 0}, for: 2s}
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
      stableService: web-stable
      canaryService: web-canary
      trafficRouting: {nginx: {stableIngress: web}}
      steps:
        - setWeight: 50
        - pause: {}
