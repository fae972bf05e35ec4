# Every metric but the signed one ends in Error whatever its server says, and so aborts each update. check should name each one.
apiVersion: v1
kind: Service
metadata: {name: shop}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: shop-preview}
spec:
  selector: {app: shop}
  ports: [{name: http, port: 80}]
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  metrics:
    - name: bare-path
      successCondition: result == "up"
      provider:
        web: {url: "http://shop-preview/health", jsonPath: $.state}
    - name: get-with-body
      successCondition: result.ok
      provider:
        web: {url: "http://gate.example/ask", jsonBody: {app: shop}}
    - name: no-scheme
      successCondition: result.ok
      provider:
        web: {url: "shop-preview/health"}
    - name: signed
      successCondition: result[0] < 1
      provider:
        prometheus: {address: "https://metrics.example", query: up, authentication: {sigv4: {region: north-1}}}
    - name: range
      successCondition: result[0] < 1
      provider:
        prometheus: {address: "https://metrics.example", query: up, rangeQuery: {start: 5m, end: now, step: "60"}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec: {containers: [{name: app, image: "shop:v1"}]}
  strategy:
    blueGreen:
      activeService: shop
      previewService: shop-preview
      scaleDownDelaySeconds: 2
      prePromotionAnalysis: {templates: [{templateName: smoke}]}
