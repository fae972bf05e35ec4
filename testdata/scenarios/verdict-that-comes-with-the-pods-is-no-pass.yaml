kind: Scenario
about: >-
  An analysis passes while the new pods are down, and they are back before the controller can store that. The step is not
  passed, and the analysis runs anew.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {field: [{object: Rollout/web, path: .status.canary.currentStepAnalysisRunStatus.name, equals: web-84c5f745db-2-1}]}
  - images: {web:v2: {never: true}}
  - wait: 2s
  - deny: [rollouts/status]
  - analysis: Successful
  - images: {web:v2: {readyAfter: 1s}}
  - wait: 4s
  - deny: []
  - await: {step: 1, field: [{object: Rollout/web, path: .status.canary.currentStepAnalysisRunStatus.name, equals: web-84c5f745db-2-1.1}]}
  - finish: true
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  metrics:
    - {name: smoke, provider: {web: {url: "http://smoke.example"}}}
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
    canary:
      steps:
        - setWeight: 25
        - analysis: {templates: [{templateName: smoke}]}
