kind: Scenario
about: No copy of the spec is left, and the canary Service is misnamed. The weight of the canary Ingress is not rescued onto too few pods.
proxyLag: 2s
script:
  - apply: all
  - finish: true
  - setImage: web:v2
  - await: {phase: Paused}
  - wait: 8s
  - patch: {object: Rollout/web, json: [{op: replace, path: /spec/strategy/canary/canaryService, value: nope}]}
  - patch: {object: ReplicaSet/web-7c97bfd96b, merge: {metadata: {annotations: {trafficshift/accepted: null}}}}
  - patch: {object: ReplicaSet/web-78f5cdf87f, merge: {metadata: {annotations: {trafficshift/accepted: null}}}}
  - patch: {object: Rollout/web, merge: {status: null}}
  - wait: 10s
  - do: abort
  - await: {share: {web:v1: 100}, within: 40s}
  - wait: 10s
  - finish: true
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: http, port: 80}]
---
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
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {number: 80}}}}]}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: office}
spec:
  ingressClassName: nginx
  rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web-stable, port: {number: 80}}}}]}, host: office.example}]
---
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  strategy: {canary: {steps: [{setWeight: 100}, {pause: {}}], stableService: web-stable, canaryService: web-canary, trafficRouting: {nginx: {stableIngresses: [web, office]}}, dynamicStableScale: true}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web:v1, ports: [{containerPort: 80}]}]}}
