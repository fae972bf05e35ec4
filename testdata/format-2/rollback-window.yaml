# Frozen at 2030-01-01T00:29:08Z: a canary at rest on v5. In its rollbackWindow v1, v2 and v4 have been stable, and v3 was aborted.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "5"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 5
  name: web
  namespace: default
  resourceVersion: "167"
  uid: uid-4
spec:
  replicas: 2
  rollbackWindow:
    revisions: 4
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      steps:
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
      - image: web:v5
        name: web
status:
  HPAReplicas: 2
  availableReplicas: 2
  canary:
    weights:
      canary:
        podTemplateHash: 76db45c99
        weight: 0
      stable:
        podTemplateHash: 76db45c99
        weight: 100
  conditions:
  - lastTransitionTime: "2030-01-01T00:25:43Z"
    lastUpdateTime: "2030-01-01T00:26:08Z"
    message: ReplicaSet "web-76db45c99" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: Rollout has minimum availability
    reason: AvailableReason
    status: "True"
    type: Available
  - lastTransitionTime: "2030-01-01T00:25:44Z"
    lastUpdateTime: "2030-01-01T00:25:44Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "True"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:26:08Z"
    message: subset/stable=76db45c99@2030-01-01T00:25:56Z subset/canary=76db45c99@2030-01-01T00:22:31Z
      routes=1o8fuy74m0e6h@2030-01-01T00:26:08Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:26:20Z"
    lastUpdateTime: "2030-01-01T00:26:20Z"
    message: Rollout is healthy
    reason: RolloutHealthy
    status: "True"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:25:43Z"
    lastUpdateTime: "2030-01-01T00:25:43Z"
    message: Rollout is not paused
    reason: RolloutPaused
    status: "False"
    type: Paused
  currentPodHash: 76db45c99
  currentStepHash: 757f5f97b
  currentStepIndex: 2
  observedGeneration: "5"
  phase: Healthy
  readyReplicas: 2
  replicas: 2
  selector: app=web
  stableRS: 76db45c99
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
  generation: 3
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
  resourceVersion: "59"
  uid: uid-6
spec:
  replicas: 0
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
  observedGeneration: 3
  replicas: 0
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "4"
    trafficshift/stable: "4"
    trafficshift/template-checksum: 38djzm7a8375v
    trafficshift/template-digest: 1mhm53w
  creationTimestamp: "2030-01-01T00:15:52Z"
  generation: 4
  labels:
    app: web
    rollouts-pod-template-hash: 75bbdc5c88
  name: web-75bbdc5c88
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "166"
  uid: uid-91
spec:
  replicas: 0
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: 75bbdc5c88
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: 75bbdc5c88
    spec:
      containers:
      - image: web:v4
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
  observedGeneration: 4
  replicas: 0
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "5"
    trafficshift/stable: "5"
    trafficshift/template-checksum: lmx6qzwoerek
    trafficshift/template-digest: ldzt8i
  creationTimestamp: "2030-01-01T00:22:30Z"
  generation: 3
  labels:
    app: web
    rollouts-pod-template-hash: 76db45c99
  name: web-76db45c99
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "156"
  uid: uid-131
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: 76db45c99
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: 76db45c99
    spec:
      containers:
      - image: web:v5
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
  observedGeneration: 3
  readyReplicas: 2
  replicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "3"
    trafficshift/aborted: earlier
    trafficshift/template-checksum: 1zhgi5nd0pj46
    trafficshift/template-digest: 1fxkm4k
  creationTimestamp: "2030-01-01T00:09:39Z"
  generation: 3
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
  resourceVersion: "92"
  uid: uid-63
spec:
  replicas: 0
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
  observedGeneration: 3
  replicas: 0
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "2"
    trafficshift/stable: "2"
    trafficshift/template-checksum: 266dxkzeepzjp
    trafficshift/template-digest: a90qze
  creationTimestamp: "2030-01-01T00:03:01Z"
  generation: 4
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
  resourceVersion: "127"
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
  observedGeneration: 4
  replicas: 0
---
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
    trafficshift/subsets: canary=web,stable=web
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 10
  name: web
  namespace: default
  resourceVersion: "157"
  uid: uid-2
spec:
  host: web
  subsets:
  - labels:
      app: web
      rollouts-pod-template-hash: 76db45c99
    name: stable
  - labels:
      app: web
      rollouts-pod-template-hash: 76db45c99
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
  generation: 12
  name: web
  namespace: default
  resourceVersion: "159"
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
