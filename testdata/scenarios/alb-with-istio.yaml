kind: Scenario
about: Two Ingresses without an action, and a VirtualService, all get the same split.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - await: {request: {via: Ingress/web}, share: {web:v1: 50, web:v2: 50}}
  - await: {request: {via: Ingress/inside}, share: {web:v1: 50, web:v2: 50}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
  - await: {request: {via: Ingress/inside}, share: {web:v2: 100}}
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
metadata: {name: web-stable}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: web, port: {name: use-annotation}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: inside}
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: web, port: {name: use-annotation}}}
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
        maxTrafficWeight: 1000
        alb: {ingresses: [web, inside], servicePort: 80, rootService: web}
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 500
        - pause: {}
