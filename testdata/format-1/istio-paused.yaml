# Paused at 25%, with header and mirror routes, role metadata and a background analysis.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "41"
  uid: uid-5
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      analysis:
        args:
        - name: hash
          value: x
        templates:
        - templateName: smoke
      canaryMetadata:
        labels:
          role: canary
      steps:
      - setWeight: 25
      - setHeaderRoute:
          match:
          - headerName: x-tester
            headerValue:
              exact: "on"
          name: testers
      - setMirrorRoute:
          match:
          - method:
              exact: GET
          name: shadow
          percentage: 10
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
        managedRoutes:
        - name: testers
        - name: shadow
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v2
        name: web
        resources: {}
status:
  HPAReplicas: 2
  availableReplicas: 2
  canary:
    currentBackgroundAnalysisRunStatus:
      name: web-84c5f745db-2
      status: Pending
    weights:
      canary:
        podTemplateHash: 84c5f745db
        weight: 25
      stable:
        podTemplateHash: 5dfb79b7ff
        weight: 75
  conditions:
  - lastTransitionTime: "2030-01-01T00:00:06Z"
    lastUpdateTime: "2030-01-01T00:00:06Z"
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
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:00:06Z"
    message: subset/stable=5dfb79b7ff@2030-01-01T00:00:01Z subset/canary=84c5f745db@2030-01-01T00:00:04Z
      routes=o06hye6k0eyz@2030-01-01T00:00:06Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:00:06Z"
    lastUpdateTime: "2030-01-01T00:00:06Z"
    message: Rollout is paused
    reason: RolloutPaused
    status: "True"
    type: Paused
  - lastTransitionTime: "2030-01-01T00:00:06Z"
    lastUpdateTime: "2030-01-01T00:00:06Z"
    message: "3"
    reason: Paused
    status: "True"
    type: trafficshift/PausedStep
  - lastTransitionTime: "2030-01-01T00:00:06Z"
    lastUpdateTime: "2030-01-01T00:00:06Z"
    message: paused at step 4 of 4; continues on promote
    reason: Paused
    status: "True"
    type: trafficshift/Waiting
  controllerPause: true
  currentPodHash: 84c5f745db
  currentStepHash: 7d8fd9c8b5
  currentStepIndex: 3
  message: CanaryPauseStep
  observedGeneration: "2"
  pauseConditions:
  - reason: CanaryPauseStep
    startTime: "2030-01-01T00:00:06Z"
  phase: Paused
  readyReplicas: 2
  replicas: 2
  selector: app=web
  stableRS: 5dfb79b7ff
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "1"
    rollout.argoproj.io/revision: "1"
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
    uid: uid-5
  resourceVersion: "16"
  uid: uid-7
spec:
  replicas: 1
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
  availableReplicas: 1
  fullyLabeledReplicas: 1
  observedGeneration: 2
  readyReplicas: 1
  replicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "1"
    rollout.argoproj.io/ephemeral-metadata: '{"labels":{"role":"canary"}}'
    rollout.argoproj.io/revision: "2"
    trafficshift/template-digest: a90qze
  creationTimestamp: "2030-01-01T00:00:01Z"
  generation: 2
  labels:
    app: web
    role: canary
    rollouts-pod-template-hash: 84c5f745db
  name: web-84c5f745db
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-5
  resourceVersion: "33"
  uid: uid-22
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
        role: canary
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
apiVersion: argoproj.io/v1alpha1
kind: AnalysisRun
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:01Z"
  generation: 1
  labels:
    app: web
    rollout-type: Background
    rollouts-pod-template-hash: 84c5f745db
  name: web-84c5f745db-2
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-5
  resourceVersion: "24"
  uid: uid-24
spec:
  args:
  - name: hash
    value: x
  metrics:
  - name: smoke
    provider:
      job:
        spec:
          template:
            spec:
              containers:
              - args:
                - '{{args.hash}}'
                image: smoke:v1
                name: smoke
              restartPolicy: Never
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
  resourceVersion: "34"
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
apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata:
  annotations:
    trafficshift/added: '{"default/web":{"routes":["testers","shadow"],"stable":{"subset":"stable"},"canary":{"subset":"canary"},"host":"web"}}'
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 4
  name: web
  namespace: default
  resourceVersion: "40"
  uid: uid-3
spec:
  hosts:
  - web
  http:
  - match:
    - headers:
        x-tester:
          exact: "on"
    name: testers
    route:
    - destination:
        host: web
        subset: canary
      weight: 100
  - match:
    - method:
        exact: GET
    mirror:
      host: web
      subset: canary
    mirrorPercentage:
      value: 10
    name: shadow
    route:
    - destination:
        host: web
        subset: stable
      weight: 75
    - destination:
        host: web
        subset: canary
      weight: 25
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
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 1
  name: smoke
  namespace: default
  resourceVersion: "4"
  uid: uid-4
spec:
  args:
  - name: hash
  metrics:
  - name: smoke
    provider:
      job:
        spec:
          template:
            spec:
              containers:
              - args:
                - '{{args.hash}}'
                image: smoke:v1
                name: smoke
              restartPolicy: Never
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 1
  labels:
    app: web
    rollouts-pod-template-hash: 5dfb79b7ff
  name: web-5dfb79b7ff-00010
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-5dfb79b7ff
    uid: uid-7
  resourceVersion: "15"
  uid: uid-11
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
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2030-01-01T00:00:01Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2030-01-01T00:00:01Z"
    status: "True"
    type: Ready
  phase: Running
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2030-01-01T00:00:03Z"
  generation: 1
  labels:
    app: web
    role: canary
    rollouts-pod-template-hash: 84c5f745db
  name: web-84c5f745db-00027
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: ReplicaSet
    name: web-84c5f745db
    uid: uid-22
  resourceVersion: "32"
  uid: uid-28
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
  conditions:
  - lastProbeTime: null
    lastTransitionTime: "2030-01-01T00:00:04Z"
    status: "True"
    type: ContainersReady
  - lastProbeTime: null
    lastTransitionTime: "2030-01-01T00:00:04Z"
    status: "True"
    type: Ready
  phase: Running
