kind: Scenario
about: Holding an adoption that needs no approval does not put all the traffic on a Deployment that is too small for it.
script:
  - apply: [Service/web, Service/web-preview, Deployment/web]
  - apply: [Rollout/web]
  - run: 4
  - delete: [Service/web-preview]
  - scale: 2
  - wait: 5s
  - apply: [Service/web-preview]
  - finish: true
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-preview}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}
  strategy:
    blueGreen: {activeService: web, previewService: web-preview}
