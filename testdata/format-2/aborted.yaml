# Frozen at 2030-01-01T00:09:14Z: v2 was aborted at 25% on Istio's subsets, and has lost its pods.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "49"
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
  abort: true
  abortedAt: "2030-01-01T00:06:14Z"
  availableReplicas: 2
  canary:
    weights:
      canary:
        podTemplateHash: 5dfb79b7ff
        weight: 0
      stable:
        podTemplateHash: 5dfb79b7ff
        weight: 100
  conditions:
  - lastTransitionTime: "2030-01-01T00:06:14Z"
    lastUpdateTime: "2030-01-01T00:06:14Z"
    message: Rollout aborted update to revision 2
    reason: RolloutAborted
    status: "False"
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
    lastUpdateTime: "2030-01-01T00:06:26Z"
    message: subset/stable=5dfb79b7ff@2030-01-01T00:00:01Z subset/canary=5dfb79b7ff@2030-01-01T00:06:26Z
      routes=1o8fuy74m0e6h@2030-01-01T00:06:14Z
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
    lastUpdateTime: "2030-01-01T00:06:26Z"
    message: the update to revision 2 is aborted; continues on retry, or with a new
      revision
    reason: Aborted
    status: "True"
    type: trafficshift/Waiting
  - lastTransitionTime: "2030-01-01T00:06:14Z"
    lastUpdateTime: "2030-01-01T00:06:14Z"
    message: Rollout is not paused
    reason: RolloutPaused
    status: "False"
    type: Paused
  currentPodHash: 84c5f745db
  currentStepHash: 674b64b78f
  currentStepIndex: 0
  message: 'RolloutAborted: Rollout aborted update to revision 2'
  observedGeneration: "2"
  phase: Degraded
  readyReplicas: 2
  replicas: 2
  selector: app=web
  stableRS: 5dfb79b7ff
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
    trafficshift/aborted: uid-4
    trafficshift/template-checksum: 266dxkzeepzjp
    trafficshift/template-digest: a90qze
  creationTimestamp: "2030-01-01T00:03:01Z"
  generation: 3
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
  resourceVersion: "48"
  uid: uid-24
spec:
  replicas: 0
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
  observedGeneration: 3
  replicas: 0
---
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
    trafficshift/subsets: canary=web,stable=web
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 4
  name: web
  namespace: default
  resourceVersion: "44"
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
      rollouts-pod-template-hash: 5dfb79b7ff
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
  resourceVersion: "38"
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
      weight: 100
    - destination:
        host: web
        subset: canary
      weight: 0
