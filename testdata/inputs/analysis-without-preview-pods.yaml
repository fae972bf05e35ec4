# The analysis calls the preview Service, which has no pod. check should warn.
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
    - name: health
      successCondition: result.ok
      provider:
        web: {url: "http://shop-preview/health"}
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
      previewReplicaCount: 0
      prePromotionAnalysis: {templates: [{templateName: smoke}]}
