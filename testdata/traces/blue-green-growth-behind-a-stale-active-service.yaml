kind: Scenario
about: A superseded active revision does not grow behind an active Service that a sync has unpinned.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {phase: Paused}
  - do: promote
  - await: {share: {web:v2: 100}, analyzing: true}
  - setImage: web:v3
  - await: {phase: Paused, pods: {web:v3: 4}}
  - wait: 5s
  - stall: {services: 3s}
  - replace: [Service/web]
  - scale: 8
  - hold: {for: 10s, field: [{object: ReplicaSet/web-84c5f745db, path: .spec.replicas, matches: "^[04]$"}]}
  - finish: true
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
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  metrics:
    - name: smoke
      provider:
        job:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: smoke, image: "smoke:v1"}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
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
      postPromotionAnalysis: {templates: [{templateName: smoke}]}
