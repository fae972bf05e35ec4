# An experiment whose arms are subsets.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "53"
  uid: uid-4
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
      - experiment:
          analysisRunMetadata: {}
          scaleDownDelaySeconds: 1
          templates:
          - metadata: {}
            name: baseline
            specRef: stable
            weight: 10
          - metadata: {}
            name: candidate
            specRef: canary
            weight: 20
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
        resources: {}
status:
  HPAReplicas: 2
  availableReplicas: 2
  canary:
    currentExperiment: web-84c5f745db-2-0
    weights:
      additional:
      - podTemplateHash: x7d5c8f84d8
        weight: 10
      - podTemplateHash: x65cc6cd5f
        weight: 20
      canary:
        podTemplateHash: 5dfb79b7ff
        weight: 0
      stable:
        podTemplateHash: 5dfb79b7ff
        weight: 70
  conditions:
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:00:04Z"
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
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:00:04Z"
    message: subset/stable=5dfb79b7ff@2030-01-01T00:00:01Z subset/canary=5dfb79b7ff@2030-01-01T00:00:01Z
      subset/web-84c5f745db-2-0-baseline=x7d5c8f84d8@2030-01-01T00:00:01Z subset/web-84c5f745db-2-0-candidate=x65cc6cd5f@2030-01-01T00:00:01Z
      routes=j1cqfhufmnft@2030-01-01T00:00:04Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:04Z"
    message: Experiment web-84c5f745db-2-0 has no duration; ends when it is terminated
      or its step is promoted
    reason: WaitingForAnalysis
    status: "True"
    type: trafficshift/Waiting
  currentPodHash: 84c5f745db
  currentStepHash: 6649fc779b
  currentStepIndex: 0
  message: more replicas need to be updated; Experiment web-84c5f745db-2-0 has no
    duration; ends when it is terminated or its step is promoted
  observedGeneration: "2"
  phase: Progressing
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
  resourceVersion: "18"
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
    trafficshift/template-digest: a90qze
  creationTimestamp: "2030-01-01T00:00:01Z"
  generation: 1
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
  resourceVersion: "35"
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
  observedGeneration: 1
  replicas: 0
---
apiVersion: argoproj.io/v1alpha1
kind: Experiment
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
    trafficshift/arms: '{"baseline":"stable","candidate":"canary"}'
    trafficshift/step: "0"
  creationTimestamp: "2030-01-01T00:00:01Z"
  generation: 6
  labels:
    rollouts-pod-template-hash: 84c5f745db
  name: web-84c5f745db-2-0
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "54"
  uid: uid-26
spec:
  scaleDownDelaySeconds: 1
  templates:
  - name: baseline
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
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
  - name: candidate
    selector:
      matchLabels:
        app: web
    template:
      metadata:
        labels:
          app: web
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
  availableAt: "2030-01-01T00:00:04Z"
  message: Experiment web-84c5f745db-2-0 has no duration; ends when it is terminated
    or its step is promoted
  phase: Running
  templateStatuses:
  - availableReplicas: 1
    lastTransitionTime: "2030-01-01T00:00:04Z"
    name: baseline
    podTemplateHash: x7d5c8f84d8
    readyReplicas: 1
    replicas: 1
    status: Running
    updatedReplicas: 1
  - availableReplicas: 1
    lastTransitionTime: "2030-01-01T00:00:04Z"
    name: candidate
    podTemplateHash: x65cc6cd5f
    readyReplicas: 1
    replicas: 1
    status: Running
    updatedReplicas: 1
---
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
    trafficshift/arm-subsets: web-84c5f745db-2-0-baseline=web,web-84c5f745db-2-0-candidate=web
    trafficshift/subsets: canary=web,stable=web
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 3
  name: web
  namespace: default
  resourceVersion: "28"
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
  - labels:
      app: web
      rollouts-pod-template-hash: x7d5c8f84d8
    name: web-84c5f745db-2-0-baseline
  - labels:
      app: web
      rollouts-pod-template-hash: x65cc6cd5f
    name: web-84c5f745db-2-0-candidate
---
apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata:
  annotations:
    trafficshift/added: '{"default/web":{"arms":[{"subset":"web-84c5f745db-2-0-baseline"},{"subset":"web-84c5f745db-2-0-candidate"}],"stable":{"subset":"stable"},"canary":{"subset":"canary"},"host":"web"}}'
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "51"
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
      weight: 70
    - destination:
        host: web
        subset: canary
      weight: 0
    - destination:
        host: web
        subset: web-84c5f745db-2-0-baseline
      weight: 10
    - destination:
        host: web
        subset: web-84c5f745db-2-0-candidate
      weight: 20
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    experiment.argoproj.io/name: web-84c5f745db-2-0
    experiment.argoproj.io/template-name: baseline
  creationTimestamp: "2030-01-01T00:00:01Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: x7d5c8f84d8
  name: web-84c5f745db-2-0-baseline
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Experiment
    name: web-84c5f745db-2-0
    uid: uid-26
  resourceVersion: "49"
  uid: uid-30
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: x7d5c8f84d8
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: x7d5c8f84d8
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
    experiment.argoproj.io/name: web-84c5f745db-2-0
    experiment.argoproj.io/template-name: candidate
  creationTimestamp: "2030-01-01T00:00:01Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: x65cc6cd5f
  name: web-84c5f745db-2-0-candidate
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Experiment
    name: web-84c5f745db-2-0
    uid: uid-26
  resourceVersion: "50"
  uid: uid-31
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: x65cc6cd5f
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: x65cc6cd5f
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
