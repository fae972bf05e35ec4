kind: Scenario
about: With Services as lanes, an arm gets copies of its role's Service and DestinationRule, which go when it does.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 20}
  - setImage: web:v2
  - await: {step: 0, share: {web:v1: 80, web:v2: 20}, pods: {web:v1: 3, web:v2: 1}}
  - await:
      field:
        - {object: Service/web-84c5f745db-2-0-baseline, path: '.spec.ports[0].targetPort', equals: 8080}
        - {object: DestinationRule/web-84c5f745db-2-0-baseline, path: '.spec.trafficPolicy.connectionPool.tcp.maxConnections', equals: 50}
        - {object: DestinationRule/web-84c5f745db-2-0-baseline, path: '.spec.host', equals: web-84c5f745db-2-0-baseline}
        - {object: DestinationRule/web-84c5f745db-2-0-candidate, path: '.spec', absent: true}
  - patch: {object: DestinationRule/web-stable, merge: {spec: {trafficPolicy: {connectionPool: {tcp: {maxConnections: 70}}}}}}
  - await:
      field:
        - {object: DestinationRule/web-84c5f745db-2-0-baseline, path: '.spec.trafficPolicy.connectionPool.tcp.maxConnections', equals: 70}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
  - await:
      field:
        - {object: Service/web-84c5f745db-2-0-baseline, path: '.spec', absent: true}
        - {object: DestinationRule/web-84c5f745db-2-0-baseline, path: '.spec', absent: true}
---
apiVersion: v1
kind: Service
metadata: {name: web-stable}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web-stable}
spec:
  host: web-stable
  trafficPolicy: {connectionPool: {tcp: {maxConnections: 50}}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      route:
        - {destination: {host: web-stable}, weight: 100}
        - {destination: {host: web-canary}, weight: 0}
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
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
      steps:
        - experiment:
            scaleDownDelaySeconds: 1
            templates:
              - {name: baseline, specRef: stable, weight: 10}
              - {name: candidate, specRef: canary, weight: 20}
