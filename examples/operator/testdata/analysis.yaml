apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: up}
spec:
  metrics:
    # The tests that use it give the verdict themselves.
    - {name: up, initialDelay: 1h, provider: {prometheus: {query: up}}}
