apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata:
  annotations:
    argo-rollouts.argoproj.io/managed-by-rollouts: web
    trafficshift/arm-subsets: baseline=web
    trafficshift/subsets: canary=web,stable=web,theirs=other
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
      hash: v1
      tier: a
    name: stable
    trafficPolicy:
      tls:
        mode: DISABLE
  - labels:
      hash: v2
    name: canary
  - futureSetting: kept
    labels:
      app: web
      hash: x1
      tier: b
    name: baseline
    trafficPolicy:
      tls:
        mode: DISABLE
