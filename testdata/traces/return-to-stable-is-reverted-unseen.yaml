kind: Scenario
about: A return to stable that is reverted unseen still keeps stable's pods for the proxies that have it.
proxyLag: 2s
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 100}, pods: {web:v1: 0}}
  - wait: 10s
  - setImage: web:v1
  - stall: {virtualservices: 500ms}
  - await: {share: {web:v1: 100}}
  - patch:
      object: VirtualService/web
      json:
        - {op: replace, path: /spec/http/0/route/0/weight, value: 0}
        - {op: replace, path: /spec/http/0/route/1/weight, value: 100}
  - setImage: web:v2
  - wait: 10s
  - finish: true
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
      dynamicStableScale: true
      abortScaleDownDelaySeconds: 2
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 100
        - pause: {}
