kind: Scenario
about: With no record, a spec that names the Service of another application leaves that alone. An abort points the one that it has left at stable.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused}
  - keep: [{object: Service/other, path: .spec.selector}]
  - patch: {object: ReplicaSet/web-84c5f745db, json: [{op: remove, path: /metadata/annotations/trafficshift~1accepted}]}
  - patch: {object: Rollout/web, merge: {status: null, spec: {strategy: {canary: {canaryService: other}}}}}
  - patch: {object: Rollout/web, merge: {status: null}}
  - wait: 20s
  - do: abort
  - wait: 20s
---
{apiVersion: v1, kind: Service, metadata: {name: other}, spec: {selector: {app: other}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-stable}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web-canary}, spec: {selector: {app: web}, ports: [{port: 80}]}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:v1"}]}}
  strategy: {canary: {stableService: web-stable, canaryService: web-canary, steps: [{setWeight: 25}, {pause: {}}]}}
