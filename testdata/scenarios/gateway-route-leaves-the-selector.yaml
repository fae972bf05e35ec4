kind: Scenario
about: A route that is selected in mid-update gets the weights at once, and one that no longer is gives its traffic back and loses its marks.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, request: {via: HTTPRoute/public}, share: {web:v2: 25}}
  - patch: {object: HTTPRoute/office, merge: {metadata: {labels: {steered: "yes"}}}}
  - await: {request: {via: HTTPRoute/office}, share: {web:v2: 25}}
  - patch: {object: HTTPRoute/public, merge: {metadata: {labels: {steered: null}}}}
  - await:
      request: {via: HTTPRoute/public}
      share: {web:v1: 100}
      field:
        - {object: HTTPRoute/public, path: '.metadata.labels.example\.com/busy', absent: true}
        - {object: HTTPRoute/public, path: .metadata.annotations.trafficshift/added, absent: true}
        - {object: HTTPRoute/office, path: '.metadata.labels.example\.com/busy', equals: in-progress}
  - hold: {phase: Paused, request: {via: HTTPRoute/office}, share: {web:v2: 25}, for: 5s}
  - delete: [Rollout/web]
  - await: {field: [{object: HTTPRoute/office, path: '.metadata.labels.example\.com/busy', absent: true}]}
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
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: public, labels: {steered: "yes"}}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example]
  rules:
    - backendRefs:
        - {name: web-stable, port: 80, weight: 100}
        - {name: web-canary, port: 80, weight: 0}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: office}
spec:
  parentRefs: [{name: edge}]
  hostnames: [office.example]
  rules:
    - backendRefs:
        - {name: web-stable, port: 80, weight: 100}
        - {name: web-canary, port: 80, weight: 0}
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
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        plugins:
          argoproj-labs/gatewayAPI:
            httpRouteSelector: {matchLabels: {steered: "yes"}}
            inProgressLabelKey: example.com/busy
      steps:
        - setWeight: 25
        - pause: {}
