apiVersion: v1
kind: ServiceAccount
metadata: {name: trafficshift, namespace: trafficshift}
---
# "get" is for the guards, which bypass the cache. Nothing is ever replaced whole.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: trafficshift}
rules:
  # "patch" is also for the finalizer trafficshift/hand-back.
  - apiGroups: [argoproj.io]
    resources: [rollouts]
    verbs: [get, list, watch, patch]
  - apiGroups: [argoproj.io]
    resources: [rollouts/status]
    verbs: [patch]
  # Some clusters ask for this before an owner reference may block deletion.
  - apiGroups: [argoproj.io]
    resources: [rollouts/finalizers, experiments/finalizers, analysisruns/finalizers]
    verbs: [update]
  - apiGroups: [argoproj.io]
    resources: [experiments, analysisruns]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [argoproj.io]
    resources: [analysistemplates, clusteranalysistemplates]
    verbs: [get, list, watch]
  # For notifications.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [argo-rollouts-notification-configmap]
    verbs: [get]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [argo-rollouts-notification-secret]
    verbs: [get]
  # For an analysis argument's secretKeyRef. Remove it if you use none.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get]
  # For the job provider. Remove it if you do not use that.
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, create, delete]
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [get, list, watch, create, patch, delete]
  # For workloadRef.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, patch]
  - apiGroups: [""]
    resources: [podtemplates]
    verbs: [get, list, watch]
  # For canaryMetadata, stableMetadata and restartAt.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, patch]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  # Only those of experiment arms are created and deleted.
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.istio.io]
    resources: [destinationrules]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.istio.io]
    resources: [virtualservices]
    verbs: [get, list, watch, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes, grpcroutes, tcproutes, tlsroutes]
    verbs: [get, list, watch, patch]
  # These say what a gateway can do, and which rules must not be copied. Without
  # them, the steps that depend on that are refused.
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways, gatewayclasses, backendtlspolicies, referencegrants]
    verbs: [get, list, watch]
  - apiGroups: [gateway.envoyproxy.io]
    resources: [securitypolicies, backendtrafficpolicies, envoyextensionpolicies]
    verbs: [list, watch]
  - apiGroups: [gateway.kgateway.dev]
    resources: [trafficpolicies]
    verbs: [list, watch]
  - apiGroups: [agentgateway.dev]
    resources: [agentgatewaypolicies]
    verbs: [list, watch]
  - apiGroups: [kuadrant.io]
    resources: [authpolicies, ratelimitpolicies]
    verbs: [list, watch]
  # Only NGINX's canary Ingresses are created and deleted.
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: trafficshift}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: trafficshift}
subjects:
  - {kind: ServiceAccount, name: trafficshift, namespace: trafficshift}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: trafficshift-leader-election, namespace: trafficshift}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: trafficshift-leader-election, namespace: trafficshift}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: trafficshift-leader-election}
subjects:
  - {kind: ServiceAccount, name: trafficshift, namespace: trafficshift}
