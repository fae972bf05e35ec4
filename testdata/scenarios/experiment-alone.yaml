kind: Scenario
about: An Experiment that is no step runs its arm for its duration, with its analysis and its Service, and cleans up.
script:
  - apply: all
  - await:
      pods: {trial:v1: 2}
      field:
        - {object: Experiment/trial, path: '.status.phase', equals: Running}
        - {object: Service/trial-a, path: '.spec.ports[0].port', equals: 80}
  - await: {field: [{object: AnalysisRun/trial-smoke, path: '.metadata.name', equals: trial-smoke}]}
  - patch:
      object: AnalysisRun/trial-smoke
      merge: {status: {phase: Running, metricResults: [{name: smoke, phase: Running, count: 1}]}}
  - await:
      pods: {trial:v1: 0}
      field:
        - {object: Experiment/trial, path: '.status.phase', equals: Successful}
        - {object: AnalysisRun/trial-smoke, path: '.spec.terminate', equals: true}
        - {object: Service/trial-a, path: '.spec', absent: true}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  args: [{name: hash}]
  metrics:
    - name: smoke
      provider:
        job: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: smoke, image: "smoke:v1", args: ["{{args.hash}}"]}]}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Experiment
metadata: {name: trial}
spec:
  duration: 4s
  scaleDownDelaySeconds: 1
  analyses: [{name: smoke, templateName: smoke, args: [{name: hash, value: "{{templates.a.podTemplateHash}}"}]}]
  templates:
    - name: a
      replicas: 2
      service: {}
      selector: {matchLabels: {app: trial}}
      template:
        metadata: {labels: {app: trial}}
        spec: {containers: [{name: trial, image: "trial:v1", ports: [{containerPort: 80}]}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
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
    canary: {}
