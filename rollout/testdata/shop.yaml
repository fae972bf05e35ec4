# A cluster in mid-update, as kubectl get -o yaml shows it.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: shop
  namespace: prod
  resourceVersion: "48"
  uid: uid-4
spec:
  replicas: 4
  selector:
    matchLabels:
      app: shop
  strategy:
    canary:
      steps:
      - setWeight: 25
      - pause: {}
      trafficRouting:
        istio:
          destinationRule:
            canarySubsetName: canary
            name: shop
            stableSubsetName: stable
          virtualService:
            name: shop
            routes:
            - primary
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - image: shop:v2
        name: shop
        resources: {}
status:
  HPAReplicas: 4
  availableReplicas: 5
  canary:
    weights:
      canary:
        podTemplateHash: 645fbd566d
        weight: 0
      stable:
        podTemplateHash: c778c8c69
        weight: 100
  conditions:
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:00:21Z"
    message: ReplicaSet "shop-645fbd566d" is progressing.
    reason: ReplicaSetUpdated
    status: "True"
    type: Progressing
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: Rollout has minimum availability
    reason: AvailableReason
    status: "True"
    type: Available
  - lastTransitionTime: "2030-01-01T00:00:20Z"
    lastUpdateTime: "2030-01-01T00:00:20Z"
    message: RolloutCompleted
    reason: RolloutCompleted
    status: "False"
    type: Completed
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:00:21Z"
    message: |-
      {"format":3,"accepted":{"moving":true},"history":{"stable":"c778c8c69"},"update":{"hash":"645fbd566d","attempt":2,"reached":{"pods":1,"ready":1}},"seen":"subset/stable=c778c8c69@2030-01-01T00:00:03Z subset/canary=645fbd566d@2030-01-01T00:00:21Z subset/canary\u003cc778c8c69@2030-01-01T00:00:21Z pods/645fbd566d=some@2030-01-01T00:00:21Z pods/645fbd566d\u003c?@2030-01-01T00:00:20Z pods/645fbd566d\u003cnone@2030-01-01T00:00:21Z pods/c778c8c69=some@2030-01-01T00:00:01Z routes=100|subset/stable:100;@2030-01-01T00:00:00Z demand=4","status":582606348}
      {"selector":{"matchLabels":{"app":"shop"}},"strategy":{"canary":{"steps":[{"setWeight":25},{"pause":{}}],"trafficRouting":{"istio":{"virtualService":{"name":"shop","routes":["primary"]},"destinationRule":{"name":"shop","canarySubsetName":"canary","stableSubsetName":"stable"}}}}}}
    reason: Stored
    status: "True"
    type: trafficshift/Record
  - lastTransitionTime: "2030-01-01T00:00:20Z"
    lastUpdateTime: "2030-01-01T00:00:20Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:00:21Z"
    lastUpdateTime: "2030-01-01T00:00:21Z"
    message: waiting for the last change to reach the proxies before moving traffic
      to subset canary
    reason: Settling
    status: "True"
    type: trafficshift/Waiting
  currentPodHash: 645fbd566d
  currentStepHash: 77b4b4f4c6
  currentStepIndex: 0
  message: more replicas need to be updated; waiting for the last change to reach
    the proxies before moving traffic to subset canary
  observedGeneration: "2"
  phase: Progressing
  readyReplicas: 5
  replicas: 5
  selector: app=shop
  stableRS: c778c8c69
  updatedReplicas: 1
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    rollout.argoproj.io/desired-replicas: "4"
    rollout.argoproj.io/revision: "2"
    trafficshift/template-checksum: dxxe0qkimy66
    trafficshift/template-digest: mrnukk
  creationTimestamp: "2030-01-01T00:00:20Z"
  generation: 2
  labels:
    app: shop
    rollouts-pod-template-hash: 645fbd566d
  name: shop-645fbd566d
  namespace: prod
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: shop
    uid: uid-4
  resourceVersion: "45"
  uid: uid-35
spec:
  replicas: 1
  selector:
    matchLabels:
      app: shop
      rollouts-pod-template-hash: 645fbd566d
  template:
    metadata:
      labels:
        app: shop
        rollouts-pod-template-hash: 645fbd566d
    spec:
      containers:
      - image: shop:v2
        imagePullPolicy: IfNotPresent
        name: shop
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
    rollout.argoproj.io/desired-replicas: "4"
    rollout.argoproj.io/revision: "1"
    trafficshift/stable: "1"
    trafficshift/template-checksum: 38l0iyy75a50f
    trafficshift/template-digest: be80o7
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  labels:
    app: shop
    rollouts-pod-template-hash: c778c8c69
  name: shop-c778c8c69
  namespace: prod
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: shop
    uid: uid-4
  resourceVersion: "28"
  uid: uid-6
spec:
  replicas: 4
  selector:
    matchLabels:
      app: shop
      rollouts-pod-template-hash: c778c8c69
  template:
    metadata:
      labels:
        app: shop
        rollouts-pod-template-hash: c778c8c69
    spec:
      containers:
      - image: shop:v1
        imagePullPolicy: IfNotPresent
        name: shop
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
status:
  availableReplicas: 4
  fullyLabeledReplicas: 4
  observedGeneration: 2
  readyReplicas: 4
  replicas: 4
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: shop
  namespace: prod
  resourceVersion: "1"
  uid: uid-1
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: shop
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: networking.istio.io/v1beta1
kind: VirtualService
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 1
  name: shop
  namespace: prod
  resourceVersion: "3"
  uid: uid-3
spec:
  hosts:
  - shop
  http:
  - name: primary
    route:
    - destination:
        host: shop
        subset: stable
      weight: 100
    - destination:
        host: shop
        subset: canary
      weight: 0
---
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: shop
    trafficshift/subsets: canary=shop,stable=shop
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 4
  name: shop
  namespace: prod
  resourceVersion: "47"
  uid: uid-2
spec:
  host: shop
  subsets:
  - labels:
      app: shop
      rollouts-pod-template-hash: c778c8c69
    name: stable
  - labels:
      app: shop
      rollouts-pod-template-hash: 645fbd566d
    name: canary
