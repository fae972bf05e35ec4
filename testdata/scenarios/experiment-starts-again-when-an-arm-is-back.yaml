kind: Scenario
about: An experiment whose arm loses every pod starts again when they are back, with a new run of its analysis.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {field: [{object: Experiment/web-84c5f745db-2-0, path: .status.phase, equals: Running}]}
  - images: {web:v2: {never: true}}
  - await: {field: [{object: Experiment/web-84c5f745db-2-0, path: .status.phase, equals: Pending}]}
  - images: {web:v2: {readyAfter: 1s}}
  - await: {field: [{object: Experiment/web-84c5f745db-2-0, path: ".status.analysisRuns[0].analysisRun", equals: web-84c5f745db-2-0-errors.1}]}
  - analysis: Successful
  - await: {phase: Paused, step: 1}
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
metadata: {name: errors}
spec: {metrics: [{name: errors, provider: {web: {url: "http://web/errors"}}}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      steps:
        - experiment:
            duration: 3s
            templates: [{name: candidate, specRef: canary}]
            analyses: [{name: errors, templateName: errors}]
        - pause: {}
