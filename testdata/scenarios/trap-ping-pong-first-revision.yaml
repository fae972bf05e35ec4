kind: Scenario
about: >-
  With pingPong and no stable revision, the first one takes ping and grows at once. Ping is pinned only when its
  pods are ready.
images:
  web:v1: {readyAfter: 4s}
script:
  - apply: all
  - hold: {field: [{object: Service/web-ping, path: .spec.selector.rollouts-pod-template-hash, absent: true}], for: 3s}
  - await: {pods: {web:v1: 2}, within: 3s}
  - await:
      phase: Healthy
      share: {web:v1: 100}
      field:
        - {object: Rollout/web, path: .status.canary.stablePingPong, equals: ping}
        - {object: Service/web-ping, path: .spec.selector.rollouts-pod-template-hash, matches: .+}
---
apiVersion: v1
kind: Service
metadata: {name: web-ping}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-pong}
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
        - {destination: {host: web-ping}, weight: 100}
        - {destination: {host: web-pong}, weight: 0}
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
      pingPong: {pingService: web-ping, pongService: web-pong}
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
      steps:
        - setWeight: 50
        - pause: {}
