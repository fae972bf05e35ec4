# An ALB ping-pong Rollout with a header route and an experiment.
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "79"
  uid: uid-4
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      pingPong:
        pingService: web-ping
        pongService: web-pong
      steps:
      - setWeight: 50
      - setHeaderRoute:
          match:
          - headerName: x-tester
            headerValue:
              exact: "on"
          name: testers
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
        alb:
          ingress: web
          rootService: web
          servicePort: 80
        managedRoutes:
        - name: testers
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
  HPAReplicas: 3
  availableReplicas: 3
  canary:
    currentExperiment: web-84c5f745db-2-2
    stablePingPong: ping
    weights:
      additional:
      - podTemplateHash: x76b87558b
        serviceName: web-84c5f745db-2-2-baseline
        weight: 10
      - podTemplateHash: x587dd8fdb9
        serviceName: web-84c5f745db-2-2-candidate
        weight: 20
      canary:
        podTemplateHash: 84c5f745db
        serviceName: web-pong
        weight: 50
      stable:
        podTemplateHash: 5dfb79b7ff
        serviceName: web-ping
        weight: 20
  conditions:
  - lastTransitionTime: "2030-01-01T00:00:00Z"
    lastUpdateTime: "2030-01-01T00:00:13Z"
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
    lastUpdateTime: "2030-01-01T00:00:13Z"
    message: service/web-ping=5dfb79b7ff@2030-01-01T00:00:01Z service/web-pong=84c5f745db@2030-01-01T00:00:06Z
      service/web-84c5f745db-2-2-baseline=x76b87558b@2030-01-01T00:00:11Z service/web-84c5f745db-2-2-candidate=x587dd8fdb9@2030-01-01T00:00:11Z
      routes=t1d16fe8jv8e@2030-01-01T00:00:13Z
    reason: Observed
    status: "True"
    type: trafficshift/Settle
  - lastTransitionTime: "2030-01-01T00:00:01Z"
    lastUpdateTime: "2030-01-01T00:00:01Z"
    message: Rollout is not healthy
    reason: RolloutHealthy
    status: "False"
    type: Healthy
  - lastTransitionTime: "2030-01-01T00:00:08Z"
    lastUpdateTime: "2030-01-01T00:00:13Z"
    message: Experiment web-84c5f745db-2-2 has no duration; ends when it is terminated
      or its step is promoted
    reason: WaitingForAnalysis
    status: "True"
    type: trafficshift/Waiting
  currentPodHash: 84c5f745db
  currentStepHash: fd7c6d5d5
  currentStepIndex: 2
  message: more replicas need to be updated; Experiment web-84c5f745db-2-2 has no
    duration; ends when it is terminated or its step is promoted
  observedGeneration: "2"
  phase: Progressing
  readyReplicas: 3
  replicas: 3
  selector: app=web
  stableRS: 5dfb79b7ff
  updatedReplicas: 1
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
  resourceVersion: "19"
  uid: uid-7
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
  resourceVersion: "41"
  uid: uid-25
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
---
apiVersion: argoproj.io/v1alpha1
kind: Experiment
metadata:
  annotations:
    rollout.argoproj.io/revision: "2"
    trafficshift/arms: '{"baseline":"stable","candidate":"canary"}'
    trafficshift/step: "2"
  creationTimestamp: "2030-01-01T00:00:08Z"
  generation: 6
  labels:
    rollouts-pod-template-hash: 84c5f745db
  name: web-84c5f745db-2-2
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Rollout
    name: web
    uid: uid-4
  resourceVersion: "80"
  uid: uid-48
spec:
  scaleDownDelaySeconds: 1
  templates:
  - name: baseline
    selector:
      matchLabels:
        app: web
    service: {}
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
    service: {}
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
  availableAt: "2030-01-01T00:00:13Z"
  message: Experiment web-84c5f745db-2-2 has no duration; ends when it is terminated
    or its step is promoted
  phase: Running
  templateStatuses:
  - availableReplicas: 1
    lastTransitionTime: "2030-01-01T00:00:11Z"
    name: baseline
    podTemplateHash: x76b87558b
    readyReplicas: 1
    replicas: 1
    serviceName: web-84c5f745db-2-2-baseline
    status: Running
    updatedReplicas: 1
  - availableReplicas: 1
    lastTransitionTime: "2030-01-01T00:00:11Z"
    name: candidate
    podTemplateHash: x587dd8fdb9
    readyReplicas: 1
    replicas: 1
    serviceName: web-84c5f745db-2-2-candidate
    status: Running
    updatedReplicas: 1
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
  creationTimestamp: "2030-01-01T00:00:00Z"
  name: web-ping
  namespace: default
  resourceVersion: "21"
  uid: uid-1
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
    rollouts-pod-template-hash: 5dfb79b7ff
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
  name: web-pong
  namespace: default
  resourceVersion: "31"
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
status:
  loadBalancer: {}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    alb.ingress.kubernetes.io/actions.testers: '{"ForwardConfig":{"TargetGroups":[{"ServiceName":"web-pong","ServicePort":"80","Weight":100}]},"Type":"forward"}'
    alb.ingress.kubernetes.io/actions.web: '{"ForwardConfig":{"TargetGroups":[{"ServiceName":"web-ping","ServicePort":"80","Weight":20},{"ServiceName":"web-pong","ServicePort":"80","Weight":50},{"ServiceName":"web-84c5f745db-2-2-baseline","ServicePort":"80","Weight":10},{"ServiceName":"web-84c5f745db-2-2-candidate","ServicePort":"80","Weight":20}]},"Type":"forward"}'
    alb.ingress.kubernetes.io/conditions.testers: '[{"field":"http-header","httpHeaderConfig":{"httpHeaderName":"x-tester","values":["on"]}}]'
    rollouts.argoproj.io/managed-alb-annotations: '{"web":["alb.ingress.kubernetes.io/actions.web","alb.ingress.kubernetes.io/actions.testers","alb.ingress.kubernetes.io/conditions.testers"]}'
    trafficshift/added: '{"default/web":{"routes":["testers"],"arms":[{"service":"web-84c5f745db-2-2-baseline"},{"service":"web-84c5f745db-2-2-candidate"}],"stable":{"service":"web-ping"},"canary":{"service":"web-pong"},"prefix":"alb.ingress.kubernetes.io","action":"web"}}'
  creationTimestamp: "2030-01-01T00:00:00Z"
  generation: 2
  name: web
  namespace: default
  resourceVersion: "78"
  uid: uid-3
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: testers
            port:
              name: use-annotation
        path: /
        pathType: Prefix
      - backend:
          service:
            name: web
            port:
              name: use-annotation
        path: /
        pathType: Prefix
status:
  loadBalancer: {}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  annotations:
    experiment.argoproj.io/name: web-84c5f745db-2-2
    experiment.argoproj.io/template-name: baseline
  creationTimestamp: "2030-01-01T00:00:08Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: x76b87558b
  name: web-84c5f745db-2-2-baseline
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Experiment
    name: web-84c5f745db-2-2
    uid: uid-48
  resourceVersion: "72"
  uid: uid-53
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: x76b87558b
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: x76b87558b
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
    experiment.argoproj.io/name: web-84c5f745db-2-2
    experiment.argoproj.io/template-name: candidate
  creationTimestamp: "2030-01-01T00:00:08Z"
  generation: 2
  labels:
    app: web
    rollouts-pod-template-hash: x587dd8fdb9
  name: web-84c5f745db-2-2-candidate
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Experiment
    name: web-84c5f745db-2-2
    uid: uid-48
  resourceVersion: "73"
  uid: uid-54
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
      rollouts-pod-template-hash: x587dd8fdb9
  template:
    metadata:
      labels:
        app: web
        rollouts-pod-template-hash: x587dd8fdb9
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
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2030-01-01T00:00:08Z"
  name: web-84c5f745db-2-2-baseline
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Experiment
    name: web-84c5f745db-2-2
    uid: uid-48
  resourceVersion: "50"
  uid: uid-50
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
    rollouts-pod-template-hash: x76b87558b
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2030-01-01T00:00:08Z"
  name: web-84c5f745db-2-2-candidate
  namespace: default
  ownerReferences:
  - apiVersion: argoproj.io/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: Experiment
    name: web-84c5f745db-2-2
    uid: uid-48
  resourceVersion: "51"
  uid: uid-51
spec:
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: 80
  selector:
    app: web
    rollouts-pod-template-hash: x587dd8fdb9
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
