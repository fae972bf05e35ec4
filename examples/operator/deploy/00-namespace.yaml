apiVersion: v1
kind: Namespace
metadata:
  name: trafficshift
  labels: {pod-security.kubernetes.io/enforce: restricted}
