kind: Scenario
about: Without a router, the last aborted pod goes once the canary Service has left it, though the status is refused.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 10s
  - deny: [rollouts/status]
  - do: abort
  - wait: 10s
  - finish: true
---
{apiVersion: v1, kind: Service, metadata: {name: c}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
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
  strategy: {canary: {canaryService: c, steps: [{setWeight: 50}, {pause: {}}]}}
