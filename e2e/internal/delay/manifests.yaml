# Two versions, and three ways to move every request from one to the other.
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{name: grpc, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  subsets:
    - {name: moving, labels: {version: a}}
    - {name: a, labels: {version: a}}
    - {name: b, labels: {version: b}}
---
apiVersion: v1
kind: Service
metadata: {name: moving}
spec:
  selector: {version: a}
  ports: [{name: grpc, port: 80}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web]
  http:
    - match: [{uri: {prefix: /weights}}]
      route:
        - {destination: {host: web, subset: a}, weight: 100}
        - {destination: {host: web, subset: b}, weight: 0}
    - match: [{uri: {prefix: /subset}}]
      route: [{destination: {host: web, subset: moving}}]
    - match: [{uri: {prefix: /selector}}]
      route: [{destination: {host: moving}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a, labels: {app: web, version: a}}
spec: {containers: [{name: web, image: a}]}
---
apiVersion: v1
kind: Pod
metadata: {name: b, labels: {app: web, version: b}}
spec: {containers: [{name: web, image: b}]}
