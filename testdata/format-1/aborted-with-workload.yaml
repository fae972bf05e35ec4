# An aborted update of a Rollout with a workloadRef, in its scale-down delay.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
    rollout.argoproj.io/workload-generation: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 1
  name: web
  namespace: default
  resourceVersion: "55"
  uid: uid-5
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 3600
      canaryService: web-canary
      stableService: web-stable
      steps:
      - setWeight: 50
      - pause: {}
      trafficRouting:
        istio:
          virtualService:
            name: web
            routes:
            - primary
  workloadRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
status:
  HPAReplicas: 3
  abort: true
  abortedAt: "2030-01-01T00:00:06Z"
  availableReplicas: 3
  canary:
    weights:
      canary:
        podTemplateHash: 8576d4b949
        serviceName: web-canary
        weight: 0
      stable:
        podTemplateHash: 8576d4b949
        serviceName: web-stable
        weight: 100
  conditions:
  - lastTransitionTime: "2030-01-01T00:00:06Z"
    lastUpdateTime: "2030-01-01T00:00:06Z"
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
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:00:08Z"
    message: service/web-stable=8576d4b949@2030-01-01T00:00:01Z service/web-canary=8576d4b949@2030-01-01T00:00:08Z
      routes=j1cqfhufmnft@2030-01-01T00:00:06Z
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
    lastUpdateTime: "2030-01-01T00:00:08Z"
    message: the update is aborted; continues on retry, or with a new revision
    reason: Aborted
    status: "True"
    type: trafficshift/Waiting
  - lastTransitionTime: "2030-01-01T00:00:06Z"
    lastUpdateTime: "2030-01-01T00:00:06Z"
    message: Rollout is not paused
    reason: RolloutPaused
    status: "False"
    type: Paused
  currentPodHash: 7b457cb9cd
  currentStepHash: 757f5f97b
  currentStepIndex: 0
  message: 'RolloutAborted: Rollout aborted update to revision 2'
  observedGeneration: "1"
  phase: Degraded
  readyReplicas: 3
  replicas: 3
  selector: app=web
  stableRS: 8576d4b949
  updatedReplicas: 1
  workloadObservedGeneration: "2"
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "2"
    scale-down-deadline: "2030-01-01T01:00:06Z"
    trafficshift/template-digest: 1e437sz
  creationTimestamp: "2030-01-01T00:00:01Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: 7b457cb9cd
  name: web-7b457cb9cd
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-5
  resourceVersion: "53"
  uid: uid-30
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: 7b457cb9cd
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: 7b457cb9cd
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
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "2"
    rollout.argoproj.io/revision: "1"
    trafficshift/template-digest: asfh60
  creationTimestamp: "2030-01-01T00:00:00Z"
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
    uid: uid-5
  resourceVersion: "23"
  uid: uid-7
spec:
  replicas: 2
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
  availableReplicas: 2
  fullyLabeledReplicas: 2
  observedGeneration: 2
  readyReplicas: 2
  replicas: 2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    deployment.kubernetes.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "37"
  uid: uid-4
spec:
  progressDeadlineSeconds: 600
  replicas: 0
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
  observedGeneration: 2
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-stable
  namespace: default
  resourceVersion: "25"
  uid: uid-1
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
    rollouts-pod-template-hash: 8576d4b949
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-canary
  namespace: default
  resourceVersion: "54"
  uid: uid-2
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
    rollouts-pod-template-hash: 8576d4b949
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 3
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
        host: web-stable
      weight: 100
    - destination:
        host: web-canary
      weight: 0
