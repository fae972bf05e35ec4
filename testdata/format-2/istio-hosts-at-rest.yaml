# Frozen at 2030-01-01T00:12:39Z: a canary on Istio's hosts, at rest after its update to v2.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "65"
  uid: uid-4
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      canaryService: web-canary
      stableService: web-stable
      steps:
      - setWeight: 25
      - pause: {}
      - setWeight: 50
      - pause: {}
      trafficRouting:
        istio:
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
  availableReplicas: 2
  canary:
    weights:
      canary:
        podTemplateHash: 84c5f745db
        serviceName: web-canary
        weight: 0
      stable:
        podTemplateHash: 84c5f745db
        serviceName: web-stable
        weight: 100
  conditions:
  - lastTransitionTime: "2030-01-01T00:09:14Z"
    lastUpdateTime: "2030-01-01T00:09:39Z"
    message: ReplicaSet "web-84c5f745db" has successfully progressed.
    reason: NewReplicaSetAvailable
    status: "True"
    type: Progressing
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: Rollout has minimum availability
    reason: AvailableReason
    status: "True"
    type: Available
  - lastTransitionTime: "2030-01-01T00:09:15Z"
    lastUpdateTime: "2030-01-01T00:09:15Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "True"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:09:39Z"
    message: service/web-stable=84c5f745db@2030-01-01T00:09:27Z service/web-canary=84c5f745db@2030-01-01T00:03:02Z
      routes=23rsacu3diztx@2030-01-01T00:09:39Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:09:51Z"
    lastUpdateTime: "2030-01-01T00:09:51Z"
    message: Rollout is healthy
    reason: RolloutHealthy
    status: "True"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:09:14Z"
    lastUpdateTime: "2030-01-01T00:09:14Z"
    message: Rollout is not paused
    reason: RolloutPaused
    status: "False"
    type: Paused
  currentPodHash: 84c5f745db
  currentStepHash: 674b64b78f
  currentStepIndex: 4
  observedGeneration: "2"
  phase: Healthy
  readyReplicas: 2
  replicas: 2
  selector: app=web
  stableRS: 84c5f745db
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
  resourceVersion: "64"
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
    rollout.argoproj.io/revision: "2"
    trafficshift/stable: "2"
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
  resourceVersion: "54"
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
  observedGeneration: 3
  readyReplicas: 2
  replicas: 2
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-canary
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
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-stable
  namespace: default
  resourceVersion: "55"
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
apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 5
  name: web
  namespace: default
  resourceVersion: "57"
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
