kind: Scenario
about: This expects a pod more than the Rollout asks for, and so fails.
script:
  - apply: all
  - await: {pods: {shop:v1: 2}, within: 5s}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: shop, image: "shop:v1"}]}
  strategy: {canary: {}}
