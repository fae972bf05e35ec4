kind: Scenario
about: A Rollout that is created again, as in a restore from backup, gives an aborted revision no traffic until a retry.
script:
  - apply: all # the manifest has v2, so first make v1 the stable revision
  - await: {phase: Healthy}
  - setImage: web:v1
  - await: {phase: Paused}
  - do: promote
  - await: {phase: Healthy, share: {web:v1: 100}, pods: {web:v2: 0}, within: 60s}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 75, web:v2: 25}}
  - do: abort
  - await: {phase: Degraded, share: {web:v1: 100}, pods: {web:v2: 0}, within: 60s}
  - limit: {web:v2: 0}
  - patch: {object: Rollout/web, merge: {metadata: {finalizers: [orphan]}}}
  - delete: [Rollout/web]
  - await: {field: [{object: Rollout/web, path: '.metadata.name', absent: true}]}
  - wait: 3s
  - apply: [Rollout/web]
  - await: {phase: Degraded}
  - hold: {phase: Degraded, share: {web:v1: 100}, pods: {web:v2: 0}, for: 10s}
  - limit: {web:v2: 25}
  - do: retry
  - await: {phase: Paused, step: 1, share: {web:v1: 75, web:v2: 25}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports:
  - {name: http, port: 80}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets:
  - name: stable
    labels: {app: web}
  - name: canary
    labels: {app: web}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
  - name: primary
    route:
    - destination: {host: web, subset: stable}
      weight: 100
    - destination: {host: web, subset: canary}
      weight: 0
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - {name: web, image: 'web:v2'}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      trafficRouting:
        istio:
          virtualService:
            name: web
            routes: [primary]
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
      - {setWeight: 25}
      - pause: {}
