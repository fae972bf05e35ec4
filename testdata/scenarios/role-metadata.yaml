kind: Scenario
about: Live pods get their role's labels, and lose them with the role, without being replaced.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - await: {request: {via: Service/by-role}, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - await: {request: {via: Service/by-role}, share: {web:v1: 100}}
  - await: {request: {via: Service/new-pods}, share: {web:v2: 100}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
  - await: {request: {via: Service/by-role}, share: {web:v2: 100}}
  - await: {request: {via: Service/new-pods}, share: {web:v2: 0}}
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
apiVersion: v1
kind: Service
metadata: {name: by-role}
spec:
  selector: {role: stable}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: new-pods}
spec:
  selector: {role: canary}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      canaryMetadata: {labels: {role: canary}, annotations: {example.com/new: "true"}}
      stableMetadata: {labels: {role: stable}}
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - pause: {}
