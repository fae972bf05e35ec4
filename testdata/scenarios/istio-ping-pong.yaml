kind: Scenario
about: With Istio too the ping-pong Services swap roles, and the one with the traffic is never repointed.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - keep: [{object: Service/web-ping, path: .spec.selector}]
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
  - await:
      field:
        - {object: Rollout/web, path: '.status.canary.stablePingPong', equals: pong}
  - keep: []
  - keep: [{object: Service/web-pong, path: .spec.selector}]
  - setImage: web:v3
  - await: {phase: Paused, share: {web:v2: 50, web:v3: 50}}
  - do: abort
  - await: {phase: Degraded, share: {web:v2: 100}, pods: {web:v3: 0}}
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
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      pingPong: {pingService: web-ping, pongService: web-pong}
      trafficRouting:
        istio:
          virtualService: {name: web}
      steps:
        - setWeight: 50
        - pause: {}
