kind: Scenario
about: The simulator accepts these two edits. Istio's webhook must refuse the first, and the schema of its CRD the second.
script:
  - apply: [VirtualService/web]
  - patch: {object: VirtualService/web, json: [{op: add, path: /spec/http/0/rewrite, value: {}}]}
  - replace: [VirtualService/web]
  - patch: {object: VirtualService/web, json: [{op: add, path: /spec/http/0/retries, value: {attempts: "2"}}]}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - route: [{destination: {host: web}}]
---
# This is never applied. A scenario must have a Rollout.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy: {canary: {}}
