kind: Scenario
about: A Service that is marked by a Rollout which does not exist is released, and then claimed.
script:
  - apply: [Service/web-stable, Service/web-canary, VirtualService/web, Rollout/web]
  - await: {phase: Healthy}
  - patch: {object: Service/web-canary, merge: {metadata: {annotations: {argo-rollouts.argoproj.io/managed-by-rollouts: gone}}}}
  - await:
      phase: Healthy
      share: {web:v1: 100}
      field:
        - {object: Service/web-canary, path: '.metadata.annotations.argo-rollouts\.argoproj\.io/managed-by-rollouts', equals: web}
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
        - setWeight: 50
        - pause: {}
