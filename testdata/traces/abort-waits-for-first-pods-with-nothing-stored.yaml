kind: Scenario
about: Stable recovers during an abort, while neither the status nor a ReplicaSet can be written. Its pods tell when the wait ends.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - await: {phase: Paused}
  - wait: 8s
  - images: {web:v1: {never: true}}
  - wait: 5s
  - do: abort
  - wait: 5s
  - deny: [rollouts/status, replicasets]
  - images: {web:v1: {readyAfter: 1s}}
  - await: {share: {web:v1: 100}, within: 40s}
  - finish: true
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
  subsets: [{name: stable, labels: {app: web}}, {name: canary, labels: {app: web}}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http: [{name: primary, route: [{destination: {host: web, subset: stable}, weight: 100}, {destination: {host: web, subset: canary}, weight: 0}]}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  strategy: {canary: {steps: [{setWeight: 50}, {pause: {}}], trafficRouting: {istio: {virtualService: {name: web, routes: [primary]}, destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}}}}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web:v1, ports: [{containerPort: 80}]}]}}
