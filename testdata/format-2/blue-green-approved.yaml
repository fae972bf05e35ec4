# Frozen at 2030-01-01T00:07:02Z: blue-green, with v2 approved but not yet active: only one of its two pods is ready.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "42"
  uid: uid-3
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: false
      previewReplicaCount: 1
      previewService: web-preview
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
  availableReplicas: 2
  blueGreen:
    activeSelector: 5dfb79b7ff
    previewSelector: 84c5f745db
    scaleUpPreviewCheckPoint: true
  conditions:
  - lastTransitionTime: "2030-01-01T00:06:02Z"
    lastUpdateTime: "2030-01-01T00:06:02Z"
    message: ReplicaSet "web-84c5f745db" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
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
    lastUpdateTime: "2030-01-01T00:03:02Z"
    message: service/web=5dfb79b7ff@2030-01-01T00:00:01Z service/web-preview=84c5f745db@2030-01-01T00:03:02Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:03:01Z"
    lastUpdateTime: "2030-01-01T00:03:01Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:06:02Z"
    lastUpdateTime: "2030-01-01T00:06:02Z"
    message: Rollout is not paused
    reason: RolloutPaused
    status: "False"
    type: Paused
  - lastTransitionTime: "2030-01-01T00:03:02Z"
    lastUpdateTime: "2030-01-01T00:06:02Z"
    message: revision 2 has 1 of 2 ready pods; continues with 1 more
    reason: WaitingForPods
    status: "True"
    type: trafficshift/Waiting
  - lastTransitionTime: "2030-01-01T00:06:02Z"
    lastUpdateTime: "2030-01-01T00:06:02Z"
    message: step=2 pods=2 ready=1
    reason: Reached
    status: "True"
    type: trafficshift/Progress
  currentPodHash: 84c5f745db
  message: updated replicas are still becoming available; revision 2 has 1 of 2 ready
    pods; continues with 1 more
  observedGeneration: "2"
  phase: Progressing
  readyReplicas: 2
  replicas: 4
  selector: app=web,rollouts-pod-template-hash=5dfb79b7ff
  stableRS: 5dfb79b7ff
  updatedReplicas: 2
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
    uid: uid-3
  resourceVersion: "20"
  uid: uid-5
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
    uid: uid-3
  resourceVersion: "41"
  uid: uid-24
spec:
  replicas: 2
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
  fullyLabeledReplicas: 2
  observedGeneration: 3
  readyReplicas: 1
  replicas: 2
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web
  namespace: default
  resourceVersion: "18"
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
  name: web-preview
  namespace: default
  resourceVersion: "34"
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
