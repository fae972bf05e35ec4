package controller

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

var (
	rolloutKind = schema.FromAPIVersionAndKind(v1alpha1.APIVersion, "Rollout")
	podKind     = corev1.SchemeGroupVersion.WithKind("Pod")

	runKinds = []schema.GroupVersionKind{
		schema.FromAPIVersionAndKind(v1alpha1.APIVersion, "Experiment"),
		schema.FromAPIVersionAndKind(v1alpha1.APIVersion, "AnalysisRun"),
	}
	routingKinds = []schema.GroupVersionKind{
		corev1.SchemeGroupVersion.WithKind("Service"),
		networkingv1.SchemeGroupVersion.WithKind("Ingress"),
		{Group: "networking.istio.io", Version: "v1beta1", Kind: "VirtualService"},
		{Group: "networking.istio.io", Version: "v1beta1", Kind: "DestinationRule"},
		{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "HTTPRoute"},
		{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "GRPCRoute"},
		{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "TCPRoute"},
		{Group: "gateway.networking.k8s.io", Version: "v1", Kind: "TLSRoute"},
	}
)

// ownerKind returns the kind that the controller runs.
func (o *Options) ownerKind() schema.GroupVersionKind {
	if o.Kind != nil {
		return o.Kind.GroupVersionKind
	}
	return rolloutKind
}

// standingKinds are watched before any plan asks for them: those that every plan
// reads, and those in which a deleted Rollout may have left its marks.
func (o *Options) standingKinds() []schema.GroupVersionKind {
	kinds := slices.Concat([]schema.GroupVersionKind{o.ownerKind(), appsv1.SchemeGroupVersion.WithKind("ReplicaSet")}, routingKinds, o.RouterKinds)
	if o.Kind == nil {
		return append(kinds, runKinds...)
	}
	return kinds
}

// isSubject reports whether an object is reconciled: a Rollout or an Experiment
// of our namespaces, an object that such a Rollout has marked, or a run that we measure.
func (o *Options) isSubject(object metav1.Object) bool {
	if run, ok := object.(*v1alpha1.AnalysisRun); ok {
		return o.measures(run)
	}
	// Experiments that stand alone are for a controller of Rollouts.
	if _, isExperiment := object.(*v1alpha1.Experiment); isExperiment && o.Kind == nil || o.isOwner(object) {
		return o.runsNamespace(object.GetNamespace())
	}
	owners := rollout.Owners
	if o.Kind != nil {
		owners = o.Kind.Owners
	}
	return slices.ContainsFunc(owners(object, o.Routers...), func(owner patch.Ref) bool { return o.runsNamespace(owner.Namespace) })
}

// isOwner reports whether an object is of the kind that the controller runs.
func (o *Options) isOwner(object metav1.Object) bool {
	switch object := object.(type) {
	case *v1alpha1.Rollout:
		return o.Kind == nil
	case *unstructured.Unstructured:
		return o.Kind != nil && object.GroupVersionKind().GroupKind() == o.Kind.GroupKind()
	}
	return false
}

func kindOf(ref patch.Ref) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
}

func refOf(kind schema.GroupVersionKind, object metav1.Object) patch.Ref {
	return patch.Ref{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}
