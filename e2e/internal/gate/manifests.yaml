apiVersion: v1
kind: Service
metadata: {name: web-stable}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: web-canary}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web}
spec:
  parentRefs: [{name: edge}]
  hostnames: [shop.example]
  rules:
    - name: main
      backendRefs:
        - {name: web-stable, port: 80, weight: 100}
        - {name: web-canary, port: 80, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: errors}
spec:
  args: [{name: hash}]
  metrics:
    - name: error-rate
      # Prometheus takes up new pods every 5 seconds, and a rate needs two scrapes.
      initialDelay: 6s
      interval: 1s
      count: 3
      failureLimit: 1
      successCondition: result[0] < 0.05
      provider:
        prometheus:
          address: http://127.0.0.1:19090
          query: sum(rate(failures_total{hash="{{args.hash}}"}[1m])) / sum(rate(requests_total{hash="{{args.hash}}"}[1m]))
    - name: scraped
      initialDelay: 6s
      successCondition: last(result) == 1
      provider:
        prometheus:
          address: http://127.0.0.1:19090
          query: min(up{hash="{{args.hash}}"})
          rangeQuery: {start: now() - duration("10s"), end: now(), step: 1s}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1", ports: [{containerPort: 80}]}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 2
      abortScaleDownDelaySeconds: 2
      stableService: web-stable
      canaryService: web-canary
      trafficRouting:
        plugins:
          argoproj-labs/gatewayAPI: {httpRoute: web}
      steps:
        - setWeight: 25
        - analysis:
            templates: [{templateName: errors}]
            args: [{name: hash, valueFrom: {podTemplateHashValue: Latest}}]
