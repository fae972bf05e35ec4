# Frozen at 2030-01-01T00:10:14Z: a ping-pong canary behind an ALB, with v2 paused at 50%, the second of two pauses.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "51"
  uid: uid-4
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      pingPong:
        pingService: web-ping
        pongService: web-pong
      steps:
      - setWeight: 25
      - pause: {}
      - setWeight: 50
      - pause: {}
      trafficRouting:
        alb:
          ingress: web
          rootService: web
          servicePort: 80
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v2
        name: web
status:
  HPAReplicas: 2
  availableReplicas: 3
  canary:
    stablePingPong: ping
    weights:
      canary:
        podTemplateHash: 84c5f745db
        serviceName: web-pong
        weight: 50
      stable:
        podTemplateHash: 5dfb79b7ff
        serviceName: web-ping
        weight: 50
  conditions:
  - lastTransitionTime: "2030-01-01T00:04:14Z"
    lastUpdateTime: "2030-01-01T00:07:14Z"
    message: Rollout is paused
    reason: RolloutPaused
    status: Unknown
    type: Progressing
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: Rollout has minimum availability
    reason: AvailableReason
    status: "True"
    type: Available
  - lastTransitionTime: "2030-01-01T00:03:01Z"
    lastUpdateTime: "2030-01-01T00:03:01Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:07:14Z"
    message: service/web-ping=5dfb79b7ff@2030-01-01T00:00:01Z service/web-pong=84c5f745db@2030-01-01T00:03:14Z
      routes=2cubbkowv24mb@2030-01-01T00:07:14Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:03:01Z"
    lastUpdateTime: "2030-01-01T00:03:01Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:03:01Z"
    lastUpdateTime: "2030-01-01T00:03:01Z"
    message: '{"trafficRouting":{"alb":{"ingress":"web","servicePort":80,"rootService":"web"}},"pingPong":{"pingService":"web-ping","pongService":"web-pong"}}'
    reason: InUse
    status: "True"
    type: trafficshift/Routers
  - lastTransitionTime: "2030-01-01T00:07:14Z"
    lastUpdateTime: "2030-01-01T00:07:14Z"
    message: Rollout is paused
    reason: RolloutPaused
    status: "True"
    type: Paused
  - lastTransitionTime: "2030-01-01T00:07:14Z"
    lastUpdateTime: "2030-01-01T00:07:14Z"
    message: "3"
    reason: Paused
    status: "True"
    type: trafficshift/PausedStep
  - lastTransitionTime: "2030-01-01T00:07:14Z"
    lastUpdateTime: "2030-01-01T00:07:14Z"
    message: paused at step 4 of 4; continues on promote
    reason: Paused
    status: "True"
    type: trafficshift/Waiting
  controllerPause: true
  currentPodHash: 84c5f745db
  currentStepHash: 674b64b78f
  currentStepIndex: 3
  message: CanaryPauseStep
  observedGeneration: "2"
  pauseConditions:
  - reason: CanaryPauseStep
    startTime: "2030-01-01T00:07:14Z"
  phase: Paused
  readyReplicas: 3
  replicas: 3
  selector: app=web
  stableRS: 5dfb79b7ff
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "1"
    trafficshift/stable: "1"
    trafficshift/template-checksum: 31dtyclhoui2o
    trafficshift/template-digest: qm9aih
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: 5dfb79b7ff
  name: web-5dfb79b7ff
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "22"
  uid: uid-7
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: 5dfb79b7ff
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: 5dfb79b7ff
    spec:
      containers:
      - image: web:v1
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 2
  fullyLabeledReplicas: 2
  observedGeneration: 2
  readyReplicas: 2
  replicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "2"
    trafficshift/template-checksum: 266dxkzeepzjp
    trafficshift/template-digest: a90qze
  creationTimestamp: "2030-01-01T00:03:01Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: 84c5f745db
  name: web-84c5f745db
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "42"
  uid: uid-29
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: 84c5f745db
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: 84c5f745db
    spec:
      containers:
      - image: web:v2
        imagePullPolicy: IfNotPresent
        name: web
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    alb.ingress.kubernetes.io/actions.web: '{"ForwardConfig":{"TargetGroups":[{"ServiceName":"web-ping","ServicePort":"80","Weight":50},{"ServiceName":"web-pong","ServicePort":"80","Weight":50}]},"Type":"forward"}'
    trafficshift/added: '{"default/web":{"stable":{"service":"web-ping"},"canary":{"service":"web-pong"},"prefix":"alb.ingress.kubernetes.io","action":"web"}}'
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 1
  name: web
  namespace: default
  resourceVersion: "50"
  uid: uid-3
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web
            port:
              name: use-annotation
        path: /
        pathType: Prefix
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-ping
  namespace: default
  resourceVersion: "21"
  uid: uid-1
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
    rollouts-pod-template-hash: 5dfb79b7ff
  sessionAffinity: None
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-pong
  namespace: default
  resourceVersion: "28"
  uid: uid-2
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
    rollouts-pod-template-hash: 84c5f745db
  sessionAffinity: None
  type: ClusterIP
