kind: Scenario
about: While the status cannot be written, a release does not unpin a Service that the spec names and a plan has pinned.
albSettle: 5s
anyInstance: true
passOtherGates: true
proxyLag: 5s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - wait: 30s
  - apply: [Service/web-ping]
  - wait: 30s
  - images: {web:v3: {atMost: 3, forGood: true}}
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: null}}}}}}
  - scale: 1
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy, value: {blueGreen: {activeService: web, autoPromotionEnabled: false, scaleDownDelaySeconds: 2, abortScaleDownDelaySeconds: 2}}}]}
  - run: 1
  - analysis: Failed
  - run: 2
  - run: 6
  - wait: 1s
  - run: 3
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {release: null}}}}}}
  - deny: [rollouts/status]
  - run: 4
  - run: 1
  - images: {web:v2: {never: true}}
  - refuse: {experiments: 2}
  - wait: 1s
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
  name: web-ping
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
  name: web-pong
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
    alb.ingress.kubernetes.io/actions.root: '{"Type":"forward","ForwardConfig":{"TargetGroups":[
      {"ServiceName":"web-ping","ServicePort":"80","Weight":100}, {"ServiceName":"web-pong","ServicePort":"80","Weight":0}]}}'
  name: web
spec:
  rules:
  - http:
      paths:
      - backend:
          service:
            name: root
            port:
              name: use-annotation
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
  progressDeadlineSeconds: 20
  replicas: 4
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 0
      analysis:
        templates:
        - templateName: check
      antiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {}
      minPodsPerReplicaSet: 2
      pingPong:
        pingService: web-ping
        pongService: web-pong
      replicaProgressThreshold:
        type: Pods
        value: 1
      scaleDownDelaySeconds: 2
      stableMetadata:
        labels:
          role: stable
      steps:
      - experiment:
          scaleDownDelaySeconds: 1
          templates:
          - name: baseline
            specRef: stable
            weight: 10
          - name: candidate
            specRef: canary
            weight: 10
      trafficRouting:
        alb:
          ingress: web
          rootService: root
          servicePort: 80
        managedRoutes:
        - name: testers
        - name: shadow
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
