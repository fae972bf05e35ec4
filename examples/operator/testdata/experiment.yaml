apiVersion: argoproj.io/v1alpha1
kind: Experiment
metadata: {name: web}
spec:
  scaleDownDelaySeconds: 1
  templates:
    - name: arm
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: "web:v1"}]}
  analyses: [{name: up, templateName: up, requiredForCompletion: true}]
