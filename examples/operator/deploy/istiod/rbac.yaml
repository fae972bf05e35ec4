# For --istiod istio-system. istiod shows its debug pages to any account of its own
# namespace, so this one has no other permission, and no pod runs as it.
apiVersion: v1
kind: ServiceAccount
metadata: {name: trafficshift-istiod, namespace: istio-system}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: trafficshift-istiod, namespace: istio-system}
rules:
  - apiGroups: [""]
    resources: [serviceaccounts/token]
    resourceNames: [trafficshift-istiod]
    verbs: [create]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: trafficshift-istiod, namespace: istio-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: trafficshift-istiod}
subjects:
  - {kind: ServiceAccount, name: trafficshift, namespace: trafficshift}
