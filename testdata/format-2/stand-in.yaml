# Frozen at 2030-01-01T00:18:52Z: stable v2's ReplicaSet was deleted with v3 paused at 25%, and v1, which still had pods, stands in.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "3"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 3
  name: web
  namespace: default
  resourceVersion: "80"
  uid: uid-4
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      scaleDownDelaySeconds: 3600
      steps:
      - setWeight: 25
      - pause: {}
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
      - image: web:v3
        name: web
status:
  HPAReplicas: 2
  availableReplicas: 3
  canary:
    weights:
      canary:
        podTemplateHash: 79589fdb97
        weight: 25
      stable:
        podTemplateHash: 5dfb79b7ff
        weight: 75
  conditions:
  - lastTransitionTime: "2030-01-01T00:12:52Z"
    lastUpdateTime: "2030-01-01T00:12:52Z"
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
  - lastTransitionTime: "2030-01-01T00:12:39Z"
    lastUpdateTime: "2030-01-01T00:12:39Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:15:52Z"
    message: subset/stable=5dfb79b7ff@2030-01-01T00:15:52Z subset/canary=79589fdb97@2030-01-01T00:12:40Z
      routes=1zkrgsclwtvkl@2030-01-01T00:12:52Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:03:01Z"
    lastUpdateTime: "2030-01-01T00:03:01Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:12:52Z"
    lastUpdateTime: "2030-01-01T00:12:52Z"
    message: Rollout is paused
    reason: RolloutPaused
    status: "True"
    type: Paused
  - lastTransitionTime: "2030-01-01T00:06:14Z"
    lastUpdateTime: "2030-01-01T00:15:52Z"
    message: paused at step 2 of 4; continues on promote
    reason: Paused
    status: "True"
    type: trafficshift/Waiting
  - lastTransitionTime: "2030-01-01T00:12:39Z"
    lastUpdateTime: "2030-01-01T00:12:39Z"
    message: '{"trafficRouting":{"istio":{"virtualService":{"name":"web","routes":["primary"]},"destinationRule":{"name":"web","canarySubsetName":"canary","stableSubsetName":"stable"}}}}'
    reason: InUse
    status: "True"
    type: trafficshift/Routers
  - lastTransitionTime: "2030-01-01T00:12:52Z"
    lastUpdateTime: "2030-01-01T00:12:52Z"
    message: "1"
    reason: Paused
    status: "True"
    type: trafficshift/PausedStep
  controllerPause: true
  currentPodHash: 79589fdb97
  currentStepHash: 674b64b78f
  currentStepIndex: 1
  message: CanaryPauseStep
  observedGeneration: "3"
  pauseConditions:
  - reason: CanaryPauseStep
    startTime: "2030-01-01T00:12:52Z"
  phase: Paused
  readyReplicas: 3
  replicas: 3
  selector: app=web
  stableRS: 84c5f745db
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
  resourceVersion: "79"
  uid: uid-6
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
    rollout.argoproj.io/revision: "3"
    trafficshift/template-checksum: 1zhgi5nd0pj46
    trafficshift/template-digest: 1fxkm4k
  creationTimestamp: "2030-01-01T00:12:39Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: 79589fdb97
  name: web-79589fdb97
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "68"
  uid: uid-60
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: 79589fdb97
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: 79589fdb97
    spec:
      containers:
      - image: web:v3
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
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
    trafficshift/subsets: canary=web,stable=web
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 6
  name: web
  namespace: default
  resourceVersion: "78"
  uid: uid-2
spec:
  host: web
  subsets:
  - labels:
      app: web
      rollouts-pod-template-hash: 5dfb79b7ff
    name: stable
  - labels:
      app: web
      rollouts-pod-template-hash: 79589fdb97
    name: canary
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web
  namespace: default
  resourceVersion: "1"
  uid: uid-1
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
  sessionAffinity: None
  type: ClusterIP
---
apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 6
  name: web
  namespace: default
  resourceVersion: "72"
  uid: uid-3
spec:
  hosts:
  - web
  http:
  - name: primary
    route:
    - destination:
        host: web
        subset: stable
      weight: 75
    - destination:
        host: web
        subset: canary
      weight: 25
