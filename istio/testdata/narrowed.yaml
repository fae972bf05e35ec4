apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  annotations:
    trafficshift/added: '{"prod/web":{"routes":["testers","shadow"],"arms":[{"service":"baseline"}],"stable":{"service":"stable"},"canary":{"service":"canary"}}}'
  name: web
  namespace: prod
spec:
  http:
  - futureSetting: kept
    match:
    - futureTest: kept
      headers:
        x-tester:
          exact: "a\"/~\e"
      uri:
        prefix: /api
    - headers:
        X-Tester:
          exact: "a\"/~\e"
      uri:
        exact: /
    mirror:
      host: audit
    mirrorPercent: 5
    name: testers
    route:
    - destination:
        host: canary.prod.svc.cluster.local
      headers:
        request:
          set:
            x-role: canary
      weight: 100
    timeout: 1m
  - futureSetting: kept
    match:
    - futureTest: kept
      uri:
        prefix: /api/items
    mirrors:
    - destination:
        host: audit
      percentage:
        value: 5
    - destination:
        host: canary.prod.svc.cluster.local
      percentage: {}
    name: shadow
    route:
    - destination:
        host: stable.prod.svc.cluster.local
        port:
          number: 80
      futureOption: kept
      weight: 70
    - destination:
        host: canary.prod.svc.cluster.local
      headers:
        request:
          set:
            x-role: canary
      weight: 20
    - destination:
        host: baseline.prod.svc.cluster.local
        port:
          number: 80
      futureOption: kept
      weight: 10
    timeout: 1m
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
      weight: 70
    - destination:
        host: canary.prod.svc.cluster.local
      headers:
        request:
          set:
            x-role: canary
      weight: 20
    - destination:
        host: baseline.prod.svc.cluster.local
        port:
          number: 80
      futureOption: kept
      weight: 10
    timeout: 1m
