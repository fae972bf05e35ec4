kind: Scenario
about: A missing template is InvalidSpec, never a skipped step. The update starts when the template exists.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - delete: [AnalysisTemplate/smoke]
  - setImage: web:v2
  - await:
      phase: Degraded
      field:
        - {object: Rollout/web, path: '.status.message', matches: AnalysisTemplate .*smoke does not exist}
  - hold: {pods: {web:v2: 0}, for: 3s}
  - apply: [AnalysisTemplate/smoke]
  - await: {step: 1, share: {web:v2: 50}}
  - analysis: Error
  - await: {phase: Degraded, share: {web:v1: 100}, pods: {web:v2: 0}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets:
    - {name: stable, labels: {app: web}}
    - {name: canary, labels: {app: web}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - name: primary
      route:
        - {destination: {host: web, subset: stable}, weight: 100}
        - {destination: {host: web, subset: canary}, weight: 0}
---
apiVersion: argoproj.io/v1alpha1
kind: AnalysisTemplate
metadata: {name: smoke}
spec:
  args: [{name: hash}]
  metrics:
    - name: smoke
      provider:
        job: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: smoke, image: "smoke:v1", args: ["{{args.hash}}"]}]}}}}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v1"}]}
  strategy:
    canary:
      scaleDownDelaySeconds: 1
      abortScaleDownDelaySeconds: 1
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - analysis: {templates: [{templateName: smoke}], args: [{name: hash, valueFrom: {fieldRef: {fieldPath: "spec.template.spec.containers[0].image"}}}]}
