# Frozen at 2030-01-01T00:09:02Z: blue-green, with v2 approved and active, and its post-promotion analysis running.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "44"
  uid: uid-4
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    blueGreen:
      activeService: web
      autoPromotionEnabled: false
      postPromotionAnalysis:
        templates:
        - templateName: smoke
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
    activeSelector: 84c5f745db
    postPromotionAnalysisRunStatus:
      name: web-84c5f745db-2-post
      status: Pending
    previewSelector: 84c5f745db
    scaleUpPreviewCheckPoint: true
  conditions:
  - lastTransitionTime: "2030-01-01T00:03:02Z"
    lastUpdateTime: "2030-01-01T00:06:02Z"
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
    lastUpdateTime: "2030-01-01T00:06:02Z"
    message: service/web=84c5f745db@2030-01-01T00:06:02Z service/web-preview=84c5f745db@2030-01-01T00:03:02Z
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
    lastUpdateTime: "2030-01-01T00:06:14Z"
    message: AnalysisRun web-84c5f745db-2-post is Pending; continues when the controller
      that takes its measurements ends it
    reason: WaitingForAnalysis
    status: "True"
    type: trafficshift/Waiting
  currentPodHash: 84c5f745db
  message: waiting for analysis to complete; AnalysisRun web-84c5f745db-2-post is
    Pending; continues when the controller that takes its measurements ends it
  observedGeneration: "2"
  phase: Progressing
  readyReplicas: 2
  replicas: 4
  selector: app=web,rollouts-pod-template-hash=84c5f745db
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
    uid: uid-4
  resourceVersion: "21"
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
  resourceVersion: "36"
  uid: uid-25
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
  availableReplicas: 2
  fullyLabeledReplicas: 2
  observedGeneration: 2
  readyReplicas: 2
  replicas: 2
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisRun
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
    trafficshift/spec-digest: d8f4f4b64
  creationTimestamp: "2030-01-01T00:06:14Z"
  generation: 1
  labels:
    app: web
    rollout-type: PostPromotion
    rollouts-pod-template-hash: 84c5f745db
  name: web-84c5f745db-2-post
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "45"
  uid: uid-45
spec:
  metrics:
  - name: smoke
    provider:
      web:
        jsonPath: '{$.ok}'
        url: http://smoke.example/
    successCondition: result == true
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 1
  name: smoke
  namespace: default
  resourceVersion: "3"
  uid: uid-3
spec:
  metrics:
  - name: smoke
    provider:
      web:
        jsonPath: '{$.ok}'
        url: http://smoke.example/
    successCondition: result == true
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web
  namespace: default
  resourceVersion: "42"
  uid: uid-1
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
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-preview
  namespace: default
  resourceVersion: "38"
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
