kind: Scenario
about: >-
  An abort drops a sticky target group along with its weight. The group is repointed while no rule names it, and comes
  back with the same port, so that the next revision's pods pass its gate.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, share: {web:v2: 50}, within: 40s}
  - do: abort
  - await: {share: {web:v1: 100}, pods: {web:v2: 1}, field: [{object: Ingress/web, path: '.metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.web', matches: '\[[^,]*web-ping[^{]*\]'}]}
  - await: {pods: {web:v2: 0}}
  - setImage: web:v3
  - await: {phase: Paused, share: {web:v3: 50}, field: [{object: Ingress/web, path: '.metadata.annotations.alb\.ingress\.kubernetes\.io/actions\.web', matches: '"web-pong","ServicePort":"http"'}], within: 40s}
  - do: promote
  - await: {phase: Healthy, share: {web:v3: 100}, pods: {web:v1: 0}, within: 40s}
---
apiVersion: v1
kind: Service
metadata: {name: web-ping}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-pong}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    alb.ingress.kubernetes.io/target-type: ip
    alb.ingress.kubernetes.io/actions.web: >-
      {"type":"forward","forwardConfig":{"targetGroups":[{"serviceName":"web-ping","servicePort":"http","weight":100},{"serviceName":"web-pong","servicePort":"http","weight":0}],"targetGroupStickinessConfig":{"enabled":true,"durationSeconds":3600}}}
spec:
  ingressClassName: alb
  rules:
    - http:
        paths:
          - path: /
            pathType: Prefix
            backend: {service: {name: web, port: {name: use-annotation}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]
      readinessGates:
        - conditionType: target-health.alb.ingress.k8s.aws/web_web-ping_http
        - conditionType: target-health.alb.ingress.k8s.aws/web_web-pong_http
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 4
      pingPong: {pingService: web-ping, pongService: web-pong}
      trafficRouting:
        alb:
          ingress: web
          servicePort: 80
          rootService: web
          stickinessConfig: {enabled: true, durationSeconds: 3600}
      steps:
        - setWeight: 50
        - pause: {}
