kind: Scenario
about: >-
  The stable Service's labels are corrected just before an abort, while the status is refused. The abort waits for the proxies to
  have that, and then lands, though no status says since when it has waited.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused}
  - patch: {object: Service/web-stable, merge: {spec: {selector: {release: two}}}}
  - wait: 10s
  - deny: [rollouts/status]
  - patch: {object: Service/web-stable, merge: {spec: {selector: {release: null}}}}
  - do: abort
  - wait: 3s
  - await: {share: {web:v1: 100}, within: 1s}
  - deny: []
  - finish: true
---
{apiVersion: v1, kind: Service, metadata: {name: web-stable}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-canary}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - route:
        - {destination: {host: web-stable}, weight: 100}
        - {destination: {host: web-canary}, weight: 0}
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
      stableService: web-stable
      canaryService: web-canary
      trafficRouting: {istio: {virtualService: {name: web}}}
      steps: [{setWeight: 100}, {pause: {}}]
