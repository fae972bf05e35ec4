kind: Scenario
about: No copy of the spec is left, and it names another DestinationRule whose subsets have the same names. The marks lead to the ones that serve.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - await: {phase: Paused}
  - wait: 8s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/trafficRouting/istio/destinationRule/name, value: other}]}
  - patch: {object: ReplicaSet/web-7c97bfd96b, merge: {metadata: {annotations: {trafficshift/accepted: null}}}}
  - patch: {object: ReplicaSet/web-78f5cdf87f, merge: {metadata: {annotations: {trafficshift/accepted: null}}}}
  - patch: {object: Rollout/web, merge: {status: null}}
  - wait: 10s
  - lag: {destinationrules: 1.5s}
  - churn: {destinationrules: 1s}
  - do: abort
  - await: {share: {"web:v1": 100}}
  - churn: {}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: other}
spec: {selector: {app: web}, ports: [{name: http, port: 80}]}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec: {host: web, subsets: [{name: stable, labels: {app: web}}, {name: canary, labels: {app: web}}]}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: other}
spec: {host: other, subsets: [{name: stable, labels: {app: web}}, {name: canary, labels: {app: web}}]}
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
  strategy:
    canary:
      steps: [{setWeight: 50}, {pause: {}}]
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]}
