kind: Scenario
about: On a return to the revision that stands in for a deleted stable one, the canary that is left gets no more traffic.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - delete: [ReplicaSet/web-5dfb79b7ff]
  - setImage: web:v2
  - wait: 10s
  - setImage: web:v3
  - wait: 10s
  - limit: {web:v3: 25}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 100}, pods: {web:v3: 0}}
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
