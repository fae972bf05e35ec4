# The CRDs let this limit through, but it does not fit its Go type.
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: up}
spec:
  metrics: [{name: up, provider: {}}]
  measurementRetention: [{metricName: up, limit: 9999999999}]
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisRun
metadata: {name: keep-everything}
spec:
  metrics: [{name: up, provider: {}}]
  measurementRetention: [{metricName: up, limit: 9999999999}]
