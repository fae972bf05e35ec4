kind: Scenario
about: An adoption with steps that is invalid and has lost its status keeps its canary, and can be aborted.
script:
  - apply: [Service/web, DestinationRule/web, VirtualService/web, Deployment/web]
  - finish: true
  - apply: [Rollout/web]
  - await: {phase: Paused}
  - patch: {object: Rollout/web, merge: {spec: {strategy: {canary: {canaryService: missing}}}}}
  - patch: {object: Rollout/web, merge: {status: null}}
  - hold: {field: [{object: VirtualService/web, path: ".spec.http[0].route[0].weight", equals: 40}], for: 5s}
  - do: abort
  - await: {field: [{object: VirtualService/web, path: ".spec.http[0].route[0].weight", equals: 100}], within: 5s}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{name: http, port: 80}]}}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets: [{name: stable, labels: {app: web}}, {name: canary, labels: {app: web}}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      timeout: 5s
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: check}
spec: {metrics: [{name: check, provider: {web: {url: "http://web/check"}}}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
  annotations: {trafficshift/adopt-with-steps: "true"}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}
  strategy:
    canary:
      trafficRouting:
        managedRoutes: [{name: testers}, {name: shadow}]
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 60
        - pause: {}
