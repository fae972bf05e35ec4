kind: Scenario
about: >-
  A sync takes the canary's traffic while its analysis runs. What that run has measured is no evidence, so another starts
  once the traffic is back.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: shop:v2
  - await: {phase: Paused, field: [{object: Rollout/shop, path: .status.canary.currentBackgroundAnalysisRunStatus.name, equals: shop-5f5b66d9f-2}]}
  - wait: 4s
  - apply: [HTTPRoute/shop]
  - await: {share: {shop:v2: 25}, field: [{object: Rollout/shop, path: .status.canary.currentBackgroundAnalysisRunStatus.name, equals: shop-5f5b66d9f-2.1}]}
  - finish: true
---
apiVersion: v1
kind: Service
metadata: {name: shop-stable}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: shop-canary}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example]
  rules:
    - backendRefs:
        - {name: shop-stable, port: 80, weight: 100}
        - {name: shop-canary, port: 80, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  metrics:
    - name: smoke
      interval: 1m
      failureLimit: 3
      provider:
        job:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: probe, image: "probe:v1"}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: app, image: "shop:v1"}]}
  strategy:
    canary:
      stableService: shop-stable
      canaryService: shop-canary
      scaleDownDelaySeconds: 2
      analysis: {templates: [{templateName: smoke}]}
      trafficRouting:
        plugins:
          argoproj-labs/gatewayAPI: {httpRoute: shop}
      steps:
        - setWeight: 25
        - pause: {}
