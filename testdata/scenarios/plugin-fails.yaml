kind: Scenario
about: A plugin that fails its step aborts the update, even while the status is refused. A retry asks it again.
plugins: {approve: {after: 5s, fails: true}}
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {step: 1, share: {web:v2: 50}}
  - deny: [rollouts/status]
  - await: {share: {web:v1: 100}, within: 6s}
  - deny: []
  - await: {phase: Degraded}
  - do: retry
  - await: {step: 1, share: {web:v2: 50}}
  - await:
      phase: Degraded
      share: {web:v1: 100}
      field:
        - {object: Rollout/web, path: .status.message, matches: 'the plugin "approve" has failed step 2'}
        - {object: Rollout/web, path: '.status.canary.stepPluginStatuses[*].phase', equals: Failed}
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
