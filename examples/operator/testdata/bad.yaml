# The CRD lets this quantity through, but no Go type can hold it.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: undecodable}
spec:
  replicas: 2
  revisionHistoryLimit: 0
  selector: {matchLabels: {app: undecodable}}
  template:
    metadata: {labels: {app: undecodable}}
    spec: {containers: [{name: web, image: "web:v1", resources: {limits: {cpu: "1e1.5"}}}]}
  strategy:
    canary: {}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: blue-green}
spec:
  replicas: 2
  revisionHistoryLimit: 0
  selector: {matchLabels: {app: blue-green}}
  template:
    metadata: {labels: {app: blue-green}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    blueGreen: {activeService: web}
