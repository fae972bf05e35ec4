kind: Scenario
about: A Rollout with the longest name that its ReplicaSets allow gets an Experiment with its arms and their analysis.
script:
  - apply: all
  - await: {phase: Healthy, pods: {web:v1: 2}}
  - setImage: web:v2
  - await: {pods: {web:v1: 3, web:v2: 1}}
  - analysis: Successful
  - await: {phase: Healthy, pods: {web:v1: 0, web:v2: 2}}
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
metadata: {name: web-nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]
  strategy:
    canary:
      steps:
        - experiment:
            scaleDownDelaySeconds: 1
            templates: [{name: a, specRef: stable, service: {}}, {name: b, specRef: canary}]
            analyses: [{name: smoke, templateName: smoke, requiredForCompletion: true}]
