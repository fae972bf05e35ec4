kind: Scenario
about: An experiment whose time is up does not pass its step while one of its analyses has measured nothing.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: web:v2
  - await: {field: [{object: Rollout/web, path: .status.message, matches: has measured nothing}]}
  - hold: {step: 0, for: 20s}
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
