kind: Scenario
about: Pods turn ready only behind the preview Service, so that Service lets go of a stable revision that is gone.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 4s
  - finish: true
  - setImage: web:v2
  - delete: [ReplicaSet/web-6fb8995b87]
  - finish: true
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
---
apiVersion: v1
kind: Service
metadata:
  name: web-preview
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: preview
spec:
  defaultBackend:
    service:
      name: web-preview
      port:
        number: 80
  ingressClassName: alb
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      abortScaleDownDelaySeconds: 2
      activeService: web
      previewService: web-preview
      scaleDownDelaySeconds: 2
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v1
        name: web
      readinessGates:
      - conditionType: target-health.alb.ingress.k8s.aws/preview_web-preview_80
