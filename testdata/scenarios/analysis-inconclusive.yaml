kind: Scenario
about: >-
  An inconclusive run pauses. Argo CD's resume starts another, a promotion skips the step, and old runs are deleted.
script:
  - apply: all
  - await: {phase: Healthy, share: {web:v1: 100}}
  - setImage: web:v2
  - analysis: Inconclusive
  - await:
      phase: Paused
      field:
        - {object: Rollout/web, path: '.status.message', equals: InconclusiveAnalysisRun}
        - {object: AnalysisRun/web-84c5f745db-2-1, path: '.spec.args[0].value', equals: web:v2}
  - patch: {object: Rollout/web, merge: {status: {pauseConditions: null}}}
  - analysis: Inconclusive
  - await:
      phase: Paused
      field:
        - {object: Rollout/web, path: '.status.canary.currentStepAnalysisRunStatus.name', equals: web-84c5f745db-2-1.1}
  - do: promote
  - await:
      phase: Healthy
      pods: {web:v1: 0}
      field:
        - {object: AnalysisRun/web-84c5f745db-2-1, path: '.spec', absent: true}
        - {object: AnalysisRun/web-84c5f745db-2-1.1, path: '.status.phase', equals: Inconclusive}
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
  analysis: {unsuccessfulRunHistoryLimit: 1}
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
