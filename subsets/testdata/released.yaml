apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    trafficshift/subsets: theirs=other
  name: web
  namespace: prod
spec:
  host: web
  subsets:
  - labels:
      app: other
      hash: t1
    name: theirs
  - futureSetting: kept
    labels:
      app: web
      tier: a
    name: stable
    trafficPolicy:
      tls:
        mode: DISABLE
  - labels: {}
    name: canary
  - futureSetting: kept
    labels:
      app: web
      tier: b
    name: baseline
    trafficPolicy:
      tls:
        mode: DISABLE
