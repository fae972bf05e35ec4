kind: Scenario
about: A background run starts at its step, and is told to stop when the update is promoted.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - limit: {web:v2: 50}
  - setImage: web:v2
  - await: {phase: Paused, step: 1, share: {web:v1: 50, web:v2: 50}}
  - await:
      field:
        - {object: Rollout/web, path: '.status.canary.currentBackgroundAnalysisRunStatus', absent: true}
  - do: promote
  - await:
      phase: Paused
      step: 2
      field:
        - {object: AnalysisRun/web-84c5f745db-2, path: '.metadata.labels.rollout-type', equals: Background}
  - patch:
      object: AnalysisRun/web-84c5f745db-2
      merge: {status: {phase: Running, metricResults: [{name: smoke, phase: Running, count: 1}]}}
  - limit: {}
  - do: promote
  - await: {phase: Healthy, share: {web:v2: 100}, pods: {web:v1: 0, web:v2: 2}}
  - await:
      field:
        - {object: AnalysisRun/web-84c5f745db-2, path: '.spec.terminate', equals: true}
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
      analysis: {startingStep: 2, templates: [{templateName: smoke}], args: [{name: hash, value: x}]}
      trafficRouting:
        istio:
          virtualService: {name: web, routes: [primary]}
          destinationRule: {name: web, stableSubsetName: stable, canarySubsetName: canary}
      steps:
        - setWeight: 50
        - pause: {}
        - pause: {}
