apiVersion: v1
kind: Service
metadata: {name: app-stable}
spec:
  selector: {app: app}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: app-canary}
spec:
  selector: {app: app}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: app}
spec:
  replicas: 4
  selector: {matchLabels: {app: app}}
  template:
    metadata: {labels: {app: app}}
    spec: {containers: [{name: app, image: "app:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      stableService: app-stable
      canaryService: app-canary
      trafficRouting:
        nginx: {stableIngress: shop}
      steps:
        - setWeight: 25
        - pause: {}
---
apiVersion: v1
kind: Service
metadata: {name: bpp-stable}
spec:
  selector: {app: bpp}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: bpp-canary}
spec:
  selector: {app: bpp}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: bpp}
spec:
  replicas: 4
  selector: {matchLabels: {app: bpp}}
  template:
    metadata: {labels: {app: bpp}}
    spec: {containers: [{name: bpp, image: "bpp:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      stableService: bpp-stable
      canaryService: bpp-canary
      trafficRouting:
        nginx: {stableIngress: shop}
      steps:
        - setWeight: 25
        - pause: {}
---
apiVersion: v1
kind: Service
metadata: {name: cpp-stable}
spec:
  selector: {app: cpp}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: cpp-canary}
spec:
  selector: {app: cpp}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: cpp}
spec:
  replicas: 4
  selector: {matchLabels: {app: cpp}}
  template:
    metadata: {labels: {app: cpp}}
    spec: {containers: [{name: cpp, image: "cpp:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      stableService: cpp-stable
      canaryService: cpp-canary
      trafficRouting:
        nginx: {stableIngress: shop}
      steps:
        - setWeight: 25
        - pause: {}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: nginx
  rules:
    - host: shop.example
      http: {paths: [{path: /a, pathType: Prefix, backend: {service: {name: app-stable, port: {number: 80}}}}, {path: /b, pathType: Prefix, backend: {service: {name: bpp-stable, port: {number: 80}}}}, {path: /c, pathType: Prefix, backend: {service: {name: cpp-stable, port: {number: 80}}}}]}
