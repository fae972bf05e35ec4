kind: Scenario
about: Traffic moves between two dead lanes only once no proxy can still find pods behind the first.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: [Service/web, DestinationRule/web, VirtualService/web, ReplicaSet/web-one, ReplicaSet/web-two]
  - finish: true
  - apply: [Rollout/web]
  - wait: 6s
  - images: {web:v1: {atMost: 0, forGood: true}}
  - wait: 2s
  - do: promote
  - wait: 2s
  - finish: true
  - setImage: web:v3
  - run: 2
  - apply: [DestinationRule/web]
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
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  name: web
spec:
  host: web
  subsets:
  - labels:
      app: web
      rollouts-pod-template-hash: one
    name: stable
  - labels:
      app: web
      rollouts-pod-template-hash: one
    name: canary
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: web
spec:
  hosts:
  - web
  http:
  - name: primary
    route:
    - destination:
        host: web
        subset: stable
      weight: 100
    - destination:
        host: web
        subset: canary
      weight: 0
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/revision: "1"
  labels:
    app: web
    rollouts-pod-template-hash: one
  name: web-one
spec:
  replicas: 4
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: one
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: one
    spec:
      containers:
      - image: web:v1
        name: web
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  labels:
    app: web
    rollouts-pod-template-hash: two
  name: web-two
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: two
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: two
    spec:
      containers:
      - image: web:v2
        name: web
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  labels:
    argo-rollouts.argoproj.io/controller-instance-id: upstream
  name: web
spec:
  replicas: 4
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 1
      scaleDownDelaySeconds: 1
      steps:
      - setWeight: 50
      - pause: {}
      trafficRouting:
        istio:
          destinationRule:
            canarySubsetName: canary
            name: web
            stableSubsetName: stable
          virtualService:
            name: web
            routes:
            - primary
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v2
        name: web
