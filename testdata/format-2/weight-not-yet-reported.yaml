# Frozen at 2030-01-01T00:06:14Z: Istio's weight for v2 has just gone from 25% to 50%, and the status does not have that yet.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "38"
  uid: uid-4
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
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
      - image: web:v2
        name: web
status:
  HPAReplicas: 2
  availableReplicas: 3
  canary:
    weights:
      canary:
        podTemplateHash: 84c5f745db
        weight: 25
      stable:
        podTemplateHash: 5dfb79b7ff
        weight: 75
  conditions:
  - lastTransitionTime: "2030-01-01T00:03:14Z"
    lastUpdateTime: "2030-01-01T00:06:14Z"
    message: Rollout is resumed
    reason: RolloutResumed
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
    lastUpdateTime: "2030-01-01T00:06:14Z"
    message: subset/stable=5dfb79b7ff@2030-01-01T00:00:01Z subset/canary=84c5f745db@2030-01-01T00:03:02Z
      routes=1zkrgsclwtvkl!35@2030-01-01T00:03:14Z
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
    message: '{"trafficRouting":{"istio":{"virtualService":{"name":"web","routes":["primary"]},"destinationRule":{"name":"web","canarySubsetName":"canary","stableSubsetName":"stable"}}}}'
    reason: InUse
    status: "True"
    type: trafficshift/Routers
  - lastTransitionTime: "2030-01-01T00:06:14Z"
    lastUpdateTime: "2030-01-01T00:06:14Z"
    message: Rollout is not paused
    reason: RolloutPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2030-01-01T00:06:14Z"
    lastUpdateTime: "2030-01-01T00:06:14Z"
    message: step=2 pods=1 ready=1
    reason: Reached
    status: "True"
    type: trafficshift/Progress
  currentPodHash: 84c5f745db
  currentStepHash: 674b64b78f
  currentStepIndex: 2
  message: more replicas need to be updated
  observedGeneration: "2"
  phase: Progressing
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
  resourceVersion: "20"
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
  resourceVersion: "32"
  uid: uid-24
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
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
    trafficshift/subsets: canary=web,stable=web
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 3
  name: web
  namespace: default
  resourceVersion: "33"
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
      rollouts-pod-template-hash: 84c5f745db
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
  generation: 3
  name: web
  namespace: default
  resourceVersion: "39"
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
      weight: 50
    - destination:
        host: web
        subset: canary
      weight: 50
