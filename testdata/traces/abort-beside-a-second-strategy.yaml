kind: Scenario
about: A canary can be aborted after a merge has left a blue-green strategy beside it.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - await: {phase: Paused}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: {activeService: web-stable}}}}}
  - hold: {share: {web:v2: 25}, for: 3s}
  - await: {phase: Degraded, field: [{object: Rollout/web, path: .status.message, matches: has both canary and blueGreen}]}
  - do: abort
  - await: {share: {web:v1: 100}, within: 1s}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {blueGreen: null}}}}
  - finish: true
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
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
      steps:
        - setWeight: 25
        - pause: {}
        - setWeight: 50
        - pause: {}
