kind: Scenario
about: An edit that is undone within the control plane's debounce holds up no step.
anyInstance: true
passOtherGates: true
plugins:
  fail:
    after: 1s
    fails: true
  pass:
    after: 2s
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 30s
  - do: promoteFull
  - run: 6
  - run: 1
  - refuse: {rollouts: 2}
  - wait: 2s
  - patch: {object: Service/web-canary, merge: {spec: {selector: {release: two}}}}
  - putBack: [Service/web-canary]
  - run: 2
  - replace: [Service/web-canary]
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
  name: web-stable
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
  name: web-canary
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
  annotations:
    nginx.ingress.kubernetes.io/affinity: cookie
  name: web
spec:
  ingressClassName: nginx
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web-stable
            port:
              number: 80
        path: /
        pathType: Prefix
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  name: check
spec:
  metrics:
  - name: check
    provider:
      web:
        url: http://web/check
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  progressDeadlineAbort: true
  progressDeadlineSeconds: 20
  replicas: 7
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 3
      canaryService: web-canary
      dynamicStableScale: true
      maxUnavailable: 0
      minPodsPerReplicaSet: 2
      stableMetadata:
        labels:
          role: stable
      stableService: web-stable
      steps:
      - analysis:
          templates:
          - templateName: check
      - setWeight: 75
      - setCanaryScale:
          matchTrafficWeight: true
      trafficRouting:
        managedRoutes:
        - name: testers
        - name: shadow
        nginx:
          stableIngress: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v1
        name: web
        ports:
        - containerPort: 80
