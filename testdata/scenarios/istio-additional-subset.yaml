kind: Scenario
about: A subset in additionalSubsetNames keeps its weight, which comes out of stable's part alone.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 80, legacy:v1: 20}}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v1: 30, web:v2: 50, legacy:v1: 20}}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 80, legacy:v1: 20}, pods: {web:v1: 0}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {site: shop}
  ports: [{name: http, port: 80}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: legacy}
spec:
  replicas: 1
  selector: {matchLabels: {app: legacy, site: shop}}
  template:
    metadata: {labels: {app: legacy, site: shop}}
    spec: {containers: [{name: web, image: "legacy:v1"}]}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets:
    - {name: stable, labels: {app: web}}
    - {name: canary, labels: {app: web}}
    - {name: legacy, labels: {app: legacy}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 80}
        - {destination: {host: web, subset: canary}, weight: 0}
        - {destination: {host: web, subset: legacy}, weight: 20}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, site: shop}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary, additionalSubsetNames: [legacy]}
      steps:
        - setWeight: 50
        - pause: {}
