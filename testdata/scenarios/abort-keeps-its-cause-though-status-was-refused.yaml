kind: Scenario
about: A failed analysis takes the canary's traffic while status writes fail. The abort is reported later, and still names its cause.
script:
  - apply: all
  - await: {phase: Healthy}
  - setImage: shop:v2
  - await: {phase: Paused}
  - wait: 4s
  - refuse: {rollouts/status: 3}
  - analysis: Failed
  - await: {share: {shop:v1: 100}}
  - await:
      phase: Degraded
      field:
        - object: Rollout/shop
          path: .status.message
          equals: "RolloutAborted: Rollout aborted update to revision 2: AnalysisRun shop-5f5b66d9f-2 is Failed: ended by the scenario"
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
