# Frozen at 2030-01-01T00:06:25Z: a Deployment is being adopted with steps: it has 75% on Istio's subsets, and the first revision is paused.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "1"
    rollout.argoproj.io/workload-generation: "1"
    trafficshift/adopt-with-steps: "true"
  creationTimestamp: "2030-01-01T00:03:00Z"
  generation: 1
  name: web
  namespace: default
  resourceVersion: "38"
  uid: uid-19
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
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
    scaleDown: onsuccess
status:
  HPAReplicas: 1
  availableReplicas: 1
  canary:
    weights:
      canary:
        podTemplateHash: 8576d4b949
        weight: 25
      stable:
        podTemplateHash: 26e308a8
        weight: 75
  conditions:
  - lastTransitionTime: "2030-01-01T00:03:00Z"
    lastUpdateTime: "2030-01-01T00:03:00Z"
    message: '{"trafficRouting":{"istio":{"virtualService":{"name":"web","routes":["primary"]},"destinationRule":{"name":"web","canarySubsetName":"canary","stableSubsetName":"stable"}}}}'
    reason: InUse
    status: "True"
    type: trafficshift/Routers
  - lastTransitionTime: "2030-01-01T00:03:25Z"
    lastUpdateTime: "2030-01-01T00:03:25Z"
    message: Rollout is paused
    reason: RolloutPaused
    status: Unknown
    type: Progressing
  - lastTransitionTime: "2030-01-01T00:03:00Z"
    lastUpdateTime: "2030-01-01T00:03:00Z"
    message: Rollout does not have minimum availability
    reason: AvailableReason
    status: "False"
    type: Available
  - lastTransitionTime: "2030-01-01T00:03:00Z"
    lastUpdateTime: "2030-01-01T00:03:00Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:03:00Z"
    lastUpdateTime: "2030-01-01T00:03:25Z"
    message: subset/stable=26e308a8@2030-01-01T00:03:00Z subset/canary=8576d4b949@2030-01-01T00:03:13Z
      routes=1zkrgsclwtvkl@2030-01-01T00:03:25Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:03:13Z"
    lastUpdateTime: "2030-01-01T00:03:25Z"
    message: paused at step 2 of 4; continues on promote
    reason: Paused
    status: "True"
    type: trafficshift/Waiting
  - lastTransitionTime: "2030-01-01T00:03:25Z"
    lastUpdateTime: "2030-01-01T00:03:25Z"
    message: Rollout is paused
    reason: RolloutPaused
    status: "True"
    type: Paused
  - lastTransitionTime: "2030-01-01T00:03:25Z"
    lastUpdateTime: "2030-01-01T00:03:25Z"
    message: "1"
    reason: Paused
    status: "True"
    type: trafficshift/PausedStep
  controllerPause: true
  currentPodHash: 8576d4b949
  currentStepHash: 674b64b78f
  currentStepIndex: 1
  message: CanaryPauseStep
  observedGeneration: "1"
  pauseConditions:
  - reason: CanaryPauseStep
    startTime: "2030-01-01T00:03:25Z"
  phase: Paused
  readyReplicas: 1
  replicas: 1
  selector: app=web
  updatedReplicas: 1
  workloadObservedGeneration: "1"
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 1
  name: web
  namespace: default
  resourceVersion: "18"
  uid: uid-4
spec:
  progressDeadlineSeconds: 600
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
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
status:
  availableReplicas: 2
  observedGeneration: 1
  readyReplicas: 2
  replicas: 2
  updatedReplicas: 2
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    deployment.kubernetes.io/revision: "1"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  labels:
    app: web
    pod-template-hash: 26e308a8
  name: web-26e308a8
  namespace: default
  ownerReferences:
  - apiVersion: apps/v1
    blockOwnerDeletion: true
    controller: true
    kind: Deployment
    name: web
    uid: uid-4
  resourceVersion: "17"
  uid: uid-5
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
      pod-template-hash: 26e308a8
  template:
    metadata:
      labels:
        app: web
        pod-template-hash: 26e308a8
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
    rollout.argoproj.io/revision: "1"
    trafficshift/adopt-with-steps: "true"
    trafficshift/template-checksum: 3f8qerbuwj4m
    trafficshift/template-digest: asfh60
  creationTimestamp: "2030-01-01T00:03:00Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: 8576d4b949
  name: web-8576d4b949
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-19
  resourceVersion: "33"
  uid: uid-22
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: 8576d4b949
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: 8576d4b949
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
  resourceVersion: "35"
  uid: uid-2
spec:
  host: web
  subsets:
  - labels:
      app: web
      pod-template-hash: 26e308a8
    name: stable
  - labels:
      app: web
      rollouts-pod-template-hash: 8576d4b949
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
  generation: 2
  name: web
  namespace: default
  resourceVersion: "37"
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
