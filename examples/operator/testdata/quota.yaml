apiVersion: v1
kind: ResourceQuota
metadata: {name: none}
spec:
  hard: {count/replicasets.apps: "0"}
