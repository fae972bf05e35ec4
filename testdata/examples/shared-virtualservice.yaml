# Two Rollouts steer their own routes of one VirtualService, with the same
# names for their subsets and their header routes.
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: site}
spec:
  hosts: [shop.example]
  http:
    - name: cart
      match: [{uri: {prefix: /cart}}]
      route:
        - {destination: {host: cart, subset: stable}, weight: 100}
        - {destination: {host: cart, subset: canary}, weight: 0}
    - name: web
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: v1
kind: Service
metadata: {name: cart}
spec:
  selector: {app: cart}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: cart}
spec:
  host: cart
  subsets: [{name: stable}, {name: canary}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: cart}
spec:
  replicas: 4
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec: {containers: [{name: cart, image: "cart:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      trafficRouting:
        managedRoutes: [{name: testers}]
        istio:
          virtualService: {name: site, routes: [cart]}
          destinationRule: {name: cart, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: "on"}}]}
        - pause: {duration: 5s}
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
  subsets: [{name: stable}, {name: canary}]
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
      scaleDownDelaySeconds: 2
      trafficRouting:
        managedRoutes: [{name: testers}]
        istio:
          virtualService: {name: site, routes: [web]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 25
        - setHeaderRoute: {name: testers, match: [{headerName: x-tester, headerValue: {exact: "on"}}]}
        - pause: {duration: 5s}
