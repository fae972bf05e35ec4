kind: Scenario
about: >-
  Another namespace joins the gateway's host while a header route is open. The route would take its requests, so it is
  closed until that has gone. Simulator only.
script:
  - apply: [Service/web, DestinationRule/web, VirtualService/web, Rollout/web]
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused, request: {headers: {x-team: red}}, share: {web:v2: 100}}
  - apply: [VirtualService/payments]
  - await:
      request: {headers: {x-team: red}}
      share: {web:v1: 100}
      field: [{object: Rollout/web, path: .status.message, matches: 'InvalidSpec.*billing/payments'}]
  - delete: [VirtualService/payments]
  - await: {phase: Paused, request: {headers: {x-team: red}}, share: {web:v2: 100}}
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
  hosts: [shop.example.com]
  gateways: [edge]
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: payments, namespace: billing}
spec:
  hosts: ["*.example.com"]
  gateways: [default/edge]
  http:
    - match: [{uri: {prefix: /pay}}]
      route: [{destination: {host: payments.billing.svc.cluster.local}}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      trafficRouting:
        managedRoutes: [{name: testers}]
        istio:
          virtualService: {name: web}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setCanaryScale: {replicas: 1}
        - setHeaderRoute: {name: testers, match: [{headerName: x-team, headerValue: {exact: red}}]}
        - pause: {}
