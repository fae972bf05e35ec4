kind: Scenario
about: >-
  ingress-nginx fails every request while the stable Service has no pod. So with dynamicStableScale, stable keeps one at
  weight 0, until that Service selects the new revision. If that pod dies, the Service is unpinned.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 100}, pods: {web:v1: 1, web:v2: 4}}
  - hold: {share: {web:v2: 100}, pods: {web:v1: 1}, for: 60s}
  - images: {web:v1: {never: true}}
  - wait: 1s
  - hold: {share: {web:v2: 100}, for: 5s}
  - do: promoteFull
  - await: {phase: Healthy, share: {web:v2: 100}}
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: nginx
  rules:
    - host: shop.example
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {number: 80}}}}]}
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
      dynamicStableScale: true
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        nginx: {stableIngress: shop}
      steps:
        - setWeight: 100
        - pause: {}
