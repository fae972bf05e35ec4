kind: Scenario
about: >-
  Taking over in the middle of a step finishes that step. The instance id keeps this controller off until the state is
  set up.
script:
  - apply: all
  - await: {pods: {web:v1: 4, web:v2: 1}}
  - patch:
      object: Rollout/web
      merge:
        status:
          currentPodHash: two
          stableRS: one
          currentStepIndex: 0
          currentStepHash: "757f5f97b"
  - limit: {web:v2: 50}
  - patch: {object: Rollout/web, merge: {metadata: {labels: null}}}
  - await:
      phase: Paused
      share: {web:v1: 50, web:v2: 50}
      field:
        - {object: Rollout/web, path: '.status.currentPodHash', equals: two}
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
    - {name: stable, labels: {app: web, rollouts-pod-template-hash: one}}
    - {name: canary, labels: {app: web, rollouts-pod-template-hash: one}}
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
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-one
  labels: {app: web, rollouts-pod-template-hash: one}
  annotations: {rollout.argoproj.io/revision: "1"}
spec:
  replicas: 4
  selector: {matchLabels: {app: web, rollouts-pod-template-hash: one}}
  template:
    metadata: {labels: {app: web, rollouts-pod-template-hash: one}}
    spec: {containers: [{name: web, image: "web:v1"}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-two
  labels: {app: web, rollouts-pod-template-hash: two}
  annotations: {rollout.argoproj.io/revision: "2"}
spec:
  replicas: 1
  selector: {matchLabels: {app: web, rollouts-pod-template-hash: two}}
  template:
    metadata: {labels: {app: web, rollouts-pod-template-hash: two}}
    spec: {containers: [{name: web, image: "web:v2"}]}
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web, labels: {argo-rollouts.argoproj.io/controller-instance-id: upstream}}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "web:v2"}]}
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
        - pause: {}
