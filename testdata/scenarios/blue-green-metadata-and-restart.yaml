kind: Scenario
about: >-
  Pods get the metadata of their role and keep off stable's nodes, and a restart replaces the only pod behind each
  Service without a gap.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - await: {phase: Paused, pods: {web:v2: 1}}
  - wait: 2s
  - do: restart
  - await: {phase: Paused, pods: {web:v1: 1, web:v2: 1}, field: [{object: Rollout/web, path: '.status.restartedAt', matches: .+}]}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-preview}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    blueGreen:
      activeService: web
      previewService: web-preview
      autoPromotionEnabled: false
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      previewMetadata: {labels: {role: preview}}
      activeMetadata: {labels: {role: active}}
      antiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}
      maxUnavailable: 1
