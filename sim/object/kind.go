package object

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// The kinds that the simulated cluster holds.
const (
	AnalysisRun             = "AnalysisRun"
	AnalysisTemplate        = "AnalysisTemplate"
	ClusterAnalysisTemplate = "ClusterAnalysisTemplate"
	Deployment              = "Deployment"
	DestinationRule         = "DestinationRule"
	Experiment              = "Experiment"
	Ingress                 = "Ingress"
	LimitRange              = "LimitRange"
	Namespace               = "Namespace"
	Pod                     = "Pod"
	PodDisruptionBudget     = "PodDisruptionBudget"
	PodTemplate             = "PodTemplate"
	ReplicaSet              = "ReplicaSet"
	ResourceQuota           = "ResourceQuota"
	Rollout                 = "Rollout"
	Service                 = "Service"
	VirtualService          = "VirtualService"
)

// Type says how the API server treats a kind.
type Type struct {
	Kind, APIVersion, Plural string
	// Custom resources keep the fields that no Go type knows.
	Custom bool
	// StatusApart means that the kind has a status subresource.
	StatusApart   bool
	ClusterScoped bool

	empty func() metav1.Object // nil for kinds that are served unstructured
	// standsIn is set for an [OwnKind].
	standsIn bool
}

const istioVersion = "networking.istio.io/v1beta1"

// RouterKinds are those that say where requests go, and RoutingKinds adds those of lanes.
var (
	RouterKinds  = append([]string{VirtualService, Ingress}, GatewayKinds...)
	RoutingKinds = append(slices.Clip(RouterKinds), DestinationRule, Service)
)

var types = []Type{
	{Kind: Pod, APIVersion: "v1", Plural: "pods", StatusApart: true, empty: empty[corev1.Pod]},
	{Kind: ReplicaSet, APIVersion: "apps/v1", Plural: "replicasets", StatusApart: true, empty: empty[appsv1.ReplicaSet]},
	{Kind: Rollout, APIVersion: v1alpha1.APIVersion, Plural: "rollouts", Custom: true, StatusApart: true, empty: empty[v1alpha1.Rollout]},
	{Kind: Service, APIVersion: "v1", Plural: "services", StatusApart: true, empty: empty[corev1.Service]},
	{Kind: VirtualService, APIVersion: istioVersion, Plural: "virtualservices", Custom: true},
	{Kind: DestinationRule, APIVersion: istioVersion, Plural: "destinationrules", Custom: true},
	{Kind: Ingress, APIVersion: "networking.k8s.io/v1", Plural: "ingresses", StatusApart: true, empty: empty[networkingv1.Ingress]},
	{Kind: HTTPRoute, APIVersion: gatewayVersion, Plural: "httproutes", Custom: true},
	{Kind: GRPCRoute, APIVersion: gatewayVersion, Plural: "grpcroutes", Custom: true},
	{Kind: TCPRoute, APIVersion: gatewayVersion, Plural: "tcproutes", Custom: true},
	{Kind: TLSRoute, APIVersion: gatewayVersion, Plural: "tlsroutes", Custom: true},
	{Kind: Deployment, APIVersion: "apps/v1", Plural: "deployments", StatusApart: true, empty: empty[appsv1.Deployment]},
	{Kind: Experiment, APIVersion: v1alpha1.APIVersion, Plural: "experiments", Custom: true, empty: empty[v1alpha1.Experiment]},
	{Kind: AnalysisRun, APIVersion: v1alpha1.APIVersion, Plural: "analysisruns", Custom: true, empty: empty[v1alpha1.AnalysisRun]},
	{Kind: AnalysisTemplate, APIVersion: v1alpha1.APIVersion, Plural: "analysistemplates", Custom: true, empty: empty[v1alpha1.AnalysisTemplate]},
	{Kind: ClusterAnalysisTemplate, APIVersion: v1alpha1.APIVersion, Plural: "clusteranalysistemplates", Custom: true, ClusterScoped: true, empty: empty[v1alpha1.ClusterAnalysisTemplate]},
	{Kind: PodTemplate, APIVersion: "v1", Plural: "podtemplates", empty: empty[corev1.PodTemplate]},
	{Kind: Namespace, APIVersion: "v1", Plural: "namespaces", ClusterScoped: true, empty: empty[corev1.Namespace]},
	{Kind: PodDisruptionBudget, APIVersion: "policy/v1", Plural: "poddisruptionbudgets", StatusApart: true, empty: empty[policyv1.PodDisruptionBudget]},
	{Kind: ResourceQuota, APIVersion: "v1", Plural: "resourcequotas", StatusApart: true, empty: empty[corev1.ResourceQuota]},
	{Kind: LimitRange, APIVersion: "v1", Plural: "limitranges", empty: empty[corev1.LimitRange]},
	{Kind: Gateway, APIVersion: gatewayVersion, Plural: "gateways", Custom: true},
	{Kind: GatewayClass, APIVersion: gatewayVersion, Plural: "gatewayclasses", Custom: true, ClusterScoped: true},
	{Kind: "ReferenceGrant", APIVersion: "gateway.networking.k8s.io/v1beta1", Plural: "referencegrants", Custom: true},
	{Kind: "BackendTLSPolicy", APIVersion: gatewayVersion, Plural: "backendtlspolicies", Custom: true},
	{Kind: "SecurityPolicy", APIVersion: envoyVersion, Plural: "securitypolicies", Custom: true},
	{Kind: "BackendTrafficPolicy", APIVersion: envoyVersion, Plural: "backendtrafficpolicies", Custom: true},
	{Kind: "EnvoyExtensionPolicy", APIVersion: envoyVersion, Plural: "envoyextensionpolicies", Custom: true},
	{Kind: "TrafficPolicy", APIVersion: "gateway.kgateway.dev/v1alpha1", Plural: "trafficpolicies", Custom: true},
	{Kind: "AgentgatewayPolicy", APIVersion: "agentgateway.dev/v1alpha1", Plural: "agentgatewaypolicies", Custom: true},
	{Kind: "AuthPolicy", APIVersion: "kuadrant.io/v1", Plural: "authpolicies", Custom: true},
	{Kind: "RateLimitPolicy", APIVersion: "kuadrant.io/v1", Plural: "ratelimitpolicies", Custom: true},
}

func empty[T any, P interface {
	*T
	metav1.Object
}]() metav1.Object {
	return P(new(T))
}

// TypeOf returns nil for a kind that the cluster does not hold.
func TypeOf(kind string) *Type {
	for i := range types {
		if types[i].Kind == kind {
			return &types[i]
		}
	}
	return installedType(func(t *Type) bool { return t.Kind == kind })
}

// TypeOfPlural returns nil for a resource that the cluster does not hold.
func TypeOfPlural(plural string) *Type {
	if i := slices.IndexFunc(types, func(t Type) bool { return t.Plural == plural }); i >= 0 {
		return &types[i]
	}
	return installedType(func(t *Type) bool { return t.Plural == plural })
}

// Held reports whether the cluster holds a kind, in any version of its group.
func Held(gvk schema.GroupVersionKind) bool {
	t := TypeOf(gvk.Kind)
	return t != nil && t.GroupKind() == gvk.GroupKind()
}

// GroupResource returns the plural with its API group.
func (t *Type) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: t.GroupKind().Group, Resource: t.Plural}
}

// GroupKind returns the kind with its API group.
func (t *Type) GroupKind() schema.GroupKind {
	return schema.FromAPIVersionAndKind(t.APIVersion, t.Kind).GroupKind()
}

// Types returns every kind that the cluster holds.
func Types() []Type { return slices.Clone(types) }
