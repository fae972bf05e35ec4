kind: Scenario
about: With stable gone, the idle Service is unpinned too, since the new pods' readiness gate may name it.
anyInstance: true
passOtherGates: true
proxyLag: 2s
script:
  - apply: all
  - wait: 4s
  - finish: true
  - setImage: web:v2
  - wait: 8s
  - do: promote
  - wait: 4s
  - patch: {object: Rollout/web, merge: {spec: {template: {metadata: {labels: {example.com/release: two}}}}}}
  - delete: [ReplicaSet/web-5cfb4668bc]
  - finish: true
---
apiVersion: v1
kind: Service
metadata:
  name: web-ping
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
---
apiVersion: v1
kind: Service
metadata:
  name: web-pong
spec:
  ports:
  - name: http
    port: 80
  selector:
    app: web
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    alb.ingress.kubernetes.io/actions.web: '{"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"web-ping","servicePort":"http","weight":100},{"serviceName":"web-pong","servicePort":"http","weight":0}],"targetGroupStickinessConfig":{"enabled":true,"durationSeconds":3600}}}'
    alb.ingress.kubernetes.io/target-type: ip
  name: web
spec:
  ingressClassName: alb
  rules:
  - http:
      paths:
      - backend:
          service:
            name: web
            port:
              name: use-annotation
        path: /
        pathType: Prefix
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  strategy:
    canary:
      abortScaleDownDelaySeconds: 4
      pingPong:
        pingService: web-ping
        pongService: web-pong
      scaleDownDelaySeconds: 2
      steps:
      - setWeight: 50
      - pause: {}
      trafficRouting:
        alb:
          ingress: web
          rootService: web
          servicePort: 80
          stickinessConfig:
            durationSeconds: 3600
            enabled: true
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:v1
        name: web
        ports:
        - containerPort: 80
      readinessGates:
      - conditionType: target-health.alb.ingress.k8s.aws/web_web-ping_http
      - conditionType: target-health.alb.ingress.k8s.aws/web_web-pong_http
