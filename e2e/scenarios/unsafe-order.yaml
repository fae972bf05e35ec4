kind: Scenario
about: The script, in place of the operator, raises the canary's weight before the canary has pods. Requests must be lost.
images:
  web:v2: {readyAfter: 3s}
script:
  - apply: [Service/web, DestinationRule/web, VirtualService/web, Deployment/web-v1, Deployment/web-v2]
  - await: {share: {web:v1: 100}, pods: {web:v1: 2}}
  - patch:
      object: VirtualService/web
      json: [{op: add, path: /spec/http/0/route/0/weight, value: 50}, {op: add, path: /spec/http/0/route/1/weight, value: 50}]
  - patch: {object: Deployment/web-v2, merge: {spec: {replicas: 2}}}
  - await: {share: {web:v1: 50, web:v2: 50}, pods: {web:v2: 2}}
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
    - {name: stable, labels: {version: v1}}
    - {name: canary, labels: {version: v2}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-v1}
spec:
  replicas: 2
  selector: {matchLabels: {app: web, version: v1}}
  template:
    metadata: {labels: {app: web, version: v1}}
    spec: {containers: [{name: web, image: "web:v1"}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web-v2}
spec:
  replicas: 0
  selector: {matchLabels: {app: web, version: v2}}
  template:
    metadata: {labels: {app: web, version: v2}}
    spec: {containers: [{name: web, image: "web:v2"}]}
---
# This is never applied. It only names the route that the requests take.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      trafficRouting:
        istio:
          virtualService: {name: web}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
