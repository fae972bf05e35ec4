# Plan with --now=2026-12-25T14:12:45Z
apiVersion: v1
items:
- apiVersion: argoproj.io/v1alpha1
  kind: Rollout
  metadata:
    creationTimestamp: "2026-12-25T14:12:45Z"
    generation: 1
    name: web
    namespace: default
    resourceVersion: "268"
    uid: 106081ff-b120-4621-93cc-e3a1c3e023c2
  spec:
    replicas: 2
    strategy:
      canary:
        scaleDownDelaySeconds: 1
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
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    annotations:
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T14:12:42Z"
    generation: 1
    name: web
    namespace: default
    resourceVersion: "267"
    uid: be9a0073-20f3-471c-b73c-653d93c2c40b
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
    conditions:
    - lastTransitionTime: "2026-12-25T14:12:42Z"
      lastUpdateTime: "2026-12-25T14:12:42Z"
      message: Deployment has minimum availability.
      reason: MinimumReplicasAvailable
      status: "True"
      type: Available
    - lastTransitionTime: "2026-12-25T14:12:42Z"
      lastUpdateTime: "2026-12-25T14:12:42Z"
      message: ReplicaSet "web-7985bdcc99" has successfully progressed.
      reason: NewReplicaSetAvailable
      status: "True"
      type: Progressing
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
    updatedReplicas: 2
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    annotations:
      deployment.kubernetes.io/desired-replicas: "2"
      deployment.kubernetes.io/max-replicas: "3"
      deployment.kubernetes.io/revision: "1"
    creationTimestamp: "2026-12-25T14:12:42Z"
    generation: 1
    labels:
      app: web
      pod-template-hash: 7985bdcc99
    name: web-7985bdcc99
    namespace: default
    ownerReferences:
    - apiVersion: apps/v1
      blockOwnerDeletion: true
      controller: true
      kind: Deployment
      name: web
      uid: be9a0073-20f3-471c-b73c-653d93c2c40b
    resourceVersion: "265"
    uid: d396a69c-4af4-4b79-b44d-b915c0ebae5d
  spec:
    replicas: 2
    selector:
      matchLabels:
        app: web
        pod-template-hash: 7985bdcc99
    template:
      metadata:
        labels:
          app: web
          pod-template-hash: 7985bdcc99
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
    observedGeneration: 1
    readyReplicas: 2
    replicas: 2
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
    creationTimestamp: "2026-12-25T14:12:42Z"
    generation: 1
    managedFields:
    - apiVersion: networking.istio.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:hosts: {}
          f:http: {}
      manager: gitops
      operation: Apply
      time: "2026-12-25T14:12:42Z"
    name: web
    namespace: default
    resourceVersion: "249"
    uid: cb8a8933-d29e-4e40-80ec-54a2c25d6290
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
- apiVersion: networking.istio.io/v1
  kind: DestinationRule
  metadata:
    creationTimestamp: "2026-12-25T14:12:41Z"
    generation: 1
    managedFields:
    - apiVersion: networking.istio.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:host: {}
          f:subsets: {}
      manager: gitops
      operation: Apply
      time: "2026-12-25T14:12:41Z"
    name: web
    namespace: default
    resourceVersion: "248"
    uid: 774988d1-b709-4635-b385-b0c29e6f15df
  spec:
    host: web
    subsets:
    - labels:
        app: web
      name: stable
    - labels:
        app: web
      name: canary
kind: List
