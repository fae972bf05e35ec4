kind: Scenario
about: An abort is written at once while no change arrives, and the canary keeps its pods until that has.
proxyLag: 2s
signs: {say: arrived}
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 20}}
  - freeze: 60s
  - do: promote
  - await: {share: {web:v2: 100}}
  - wait: 10s
  - do: abort
  - await: {share: {web:v1: 100}, within: 1ms}
  - hold: {pods: {web:v2: 5}, field: [{object: Rollout/web, path: .status.message, matches: has not reached the proxies}], for: 45s}
  - await: {phase: Degraded, pods: {web:v2: 0}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 5
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: web:v1
  strategy:
    canary:
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 20
        - pause: {}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
    - {name: http, port: 80}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: web
spec:
  host: web
  subsets:
    - {name: stable, labels: {app: web}}
    - {name: canary, labels: {app: web}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: web
spec:
  hosts: [web]
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
