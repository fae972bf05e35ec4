apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations: {}
  name: web
  namespace: prod
spec:
  http:
  - futureSetting: kept
    match:
    - futureTest: kept
      uri:
        prefix: /api
    - headers:
        X-Tester:
          prefix: a
      uri:
        exact: /
    mirror:
      host: audit
    mirrorPercent: 5
    name: main
    route:
    - destination:
        host: stable.prod.svc.cluster.local
        port:
          number: 80
      futureOption: kept
      weight: 80
    - destination:
        host: canary.prod.svc.cluster.local
      headers:
        request:
          set:
            x-role: canary
      weight: 20
    timeout: 1m
