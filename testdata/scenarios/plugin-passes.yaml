kind: Scenario
about: A plugin step holds the update until its plugin passes it. A new revision needs a verdict of its own.
plugins: {approve: {after: 20s}}
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {step: 1, field: [{object: Rollout/web, path: '.status.canary.stepPluginStatuses[0].phase', equals: Running}]}
  - hold: {share: {web:v2: 50}, for: 15s}
  - setImage: web:v3
  - await: {step: 1, share: {web:v3: 50}}
  - hold: {share: {web:v3: 50}, for: 15s}
  - await: {phase: Healthy, share: {web:v3: 100}, field: [{object: Rollout/web, path: '.status.canary.stepPluginStatuses[*].phase', equals: Successful}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets:
    - {name: stable, labels: {app: web}}
    - {name: canary, labels: {app: web}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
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
      abortScaleDownDelaySeconds: 2
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - plugin: {name: approve}
