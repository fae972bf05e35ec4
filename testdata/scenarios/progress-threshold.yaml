kind: Scenario
about: With a threshold of 75%, three ready pods of four are enough for all the traffic and for promotion.
images:
  web:v2: {atMost: 3}
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - limit: {}
  - do: promote
  - await: {share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 3}}
  - await:
      field:
        - {object: Rollout/web, path: '.status.conditions[?(@.type=="Completed")].status', equals: "True"}
  - images: {web:v2: {readyAfter: 1s}}
  - await: {phase: Healthy}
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
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      replicaProgressThreshold: {type: Percent, value: 75}
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - pause: {}
