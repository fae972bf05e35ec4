apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: up}
spec:
  metrics:
    - {name: up, provider: {prometheus: {query: up}}}
