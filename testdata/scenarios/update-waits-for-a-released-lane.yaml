kind: Scenario
about: An update that comes with the removal of the router leaves stable its pods until the Services can be unpinned. Simulator only.
proxyLag: 2s
script:
  - apply: all
  - await: {phase: Healthy}
  - deny: [services]
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {stableService: null, canaryService: null, trafficRouting: null}}}}}
  - setImage: 'web:v2'
  - hold: {pods: {web:v1: 4}, for: 10s}
  - deny: []
  - await: {phase: Paused, pods: {web:v1: 2, web:v2: 2}}
  - finish: true
---
apiVersion: v1
kind: Service
metadata: {name: web-stable}
spec:
  selector: {app: web}
  ports:
  - {name: http, port: 80}
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec:
  selector: {app: web}
  ports:
  - {name: http, port: 80}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web-stable]
  http:
  - route:
    - {destination: {host: web-stable}, weight: 100}
    - {destination: {host: web-canary}, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: web, image: 'web:v1'}
  strategy:
    canary:
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        istio:
          virtualService: {name: web}
      steps:
      - setWeight: 50
      - pause: {}
