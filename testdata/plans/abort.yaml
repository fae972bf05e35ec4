# Plan with --now=2026-12-25T14:13:21Z
apiVersion: v1
items:
- apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata:
    annotations:
      rollout.argoproj.io/revision: "2"
    creationTimestamp: "2026-12-25T14:13:03Z"
    generation: 2
    name: web
    namespace: default
    resourceVersion: "372"
    uid: c614a2d0-802a-444f-920c-feec6e73e0ea
  spec:
    replicas: 2
    revisionHistoryLimit: 0
    selector:
      matchLabels:
        app: web
    strategy:
      canary:
        scaleDownDelaySeconds: 1
        steps:
        - setWeight: 25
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
    HPAReplicas: 3
    abort: true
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
    - lastTransitionTime: "2026-12-25T14:13:13Z"
      lastUpdateTime: "2026-12-25T14:13:13Z"
      message: Rollout is paused
      reason: RolloutPaused
      status: Unknown
      type: Progressing
    - lastTransitionTime: "2026-12-25T14:13:06Z"
      lastUpdateTime: "2026-12-25T14:13:06Z"
      message: Rollout has minimum availability
      reason: AvailableReason
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T14:13:08Z"
      lastUpdateTime: "2026-12-25T14:13:08Z"
      message: RolloutCompleted
      reason: RolloutCompleted
      status: "False"
      type: Completed
    - lastTransitionTime: "2026-12-25T14:13:04Z"
      lastUpdateTime: "2026-12-25T14:13:20Z"
      message: subset/stable=5dfb79b7ff@2026-12-25T14:13:15Z subset/canary=84c5f745db@2026-12-25T14:13:17Z
        routes=1w8gumnivut6f@2026-12-25T14:13:20Z
      reason: Observed
      status: "True"
      type: trafficshift/Settle
    - lastTransitionTime: "2026-12-25T14:13:08Z"
      lastUpdateTime: "2026-12-25T14:13:08Z"
      message: Rollout is not healthy
      reason: RolloutHealthy
      status: "False"
      type: Healthy
    - lastTransitionTime: "2026-12-25T14:13:10Z"
      lastUpdateTime: "2026-12-25T14:13:20Z"
      message: paused at step 2 of 2; continues on promote
      reason: Paused
      status: "True"
      type: trafficshift/Waiting
    - lastTransitionTime: "2026-12-25T14:13:13Z"
      lastUpdateTime: "2026-12-25T14:13:13Z"
      message: Rollout is paused
      reason: RolloutPaused
      status: "True"
      type: Paused
    - lastTransitionTime: "2026-12-25T14:13:13Z"
      lastUpdateTime: "2026-12-25T14:13:13Z"
      message: "1"
      reason: Paused
      status: "True"
      type: trafficshift/PausedStep
    controllerPause: true
    currentPodHash: 84c5f745db
    currentStepHash: 77b4b4f4c6
    currentStepIndex: 1
    message: CanaryPauseStep
    observedGeneration: "2"
    pauseConditions:
    - reason: CanaryPauseStep
      startTime: "2026-12-25T14:13:13Z"
    phase: Paused
    readyReplicas: 3
    replicas: 3
    selector: app=web
    stableRS: 5dfb79b7ff
    updatedReplicas: 1
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      rollout.argoproj.io/desired-replicas: "2"
      rollout.argoproj.io/revision: "1"
      trafficshift/template-digest: qm9aih
    creationTimestamp: "2026-12-25T14:13:04Z"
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
      uid: c614a2d0-802a-444f-920c-feec6e73e0ea
    resourceVersion: "340"
    uid: c62aec07-3957-4409-b6f6-197d21408136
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
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      rollout.argoproj.io/desired-replicas: "2"
      rollout.argoproj.io/revision: "2"
      trafficshift/template-digest: a90qze
    creationTimestamp: "2026-12-25T14:13:08Z"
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
      uid: c614a2d0-802a-444f-920c-feec6e73e0ea
    resourceVersion: "356"
    uid: f205e21b-055b-40d6-81bf-68f22699de9b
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
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T14:12:41Z"
    name: web
    namespace: default
    resourceVersion: "247"
    uid: e45bbe1d-776c-4470-9262-7aec4acbe743
  spec:
    clusterIP: 10.0.0.108
    clusterIPs:
    - 10.0.0.108
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: http
      port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: web
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: networking.istio.io/v1
  kind: VirtualService
  metadata:
    creationTimestamp: "2026-12-25T14:13:03Z"
    generation: 4
    managedFields:
    - apiVersion: networking.istio.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:hosts: {}
      manager: gitops
      operation: Apply
      time: "2026-12-25T14:13:14Z"
    - apiVersion: networking.istio.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:http: {}
      manager: rollouts-controller
      operation: Update
      time: "2026-12-25T14:13:19Z"
    name: web
    namespace: default
    resourceVersion: "370"
    uid: 2d2e760b-4a37-45ef-a092-42fc0254bec1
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
- apiVersion: networking.istio.io/v1
  kind: DestinationRule
  metadata:
    annotations:
      argo-rollouts.argoproj.io/managed-by-rollouts: web
      trafficshift/subsets: canary=web,stable=web
    creationTimestamp: "2026-12-25T14:13:03Z"
    generation: 6
    managedFields:
    - apiVersion: networking.istio.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:host: {}
      manager: gitops
      operation: Apply
      time: "2026-12-25T14:13:14Z"
    - apiVersion: networking.istio.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:argo-rollouts.argoproj.io/managed-by-rollouts: {}
            f:trafficshift/subsets: {}
        f:spec:
          f:subsets: {}
      manager: rollouts-controller
      operation: Update
      time: "2026-12-25T14:13:17Z"
    name: web
    namespace: default
    resourceVersion: "367"
    uid: a329d983-c0a7-410c-89e4-902702f07d8e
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
kind: List
