package controller

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

var (
	rolloutKind = schema.FromAPIVersionAndKind(v1alpha1.APIVersion, "Rollout")
	podKind     = corev1.SchemeGroupVersion.WithKind("Pod")

	// standingKinds are watched before any plan asks for them: those that every
	// plan reads, and those in which a deleted Rollout may have left its marks.
	standingKinds = []schema.GroupVersionKind{
		rolloutKind,
		schema.FromAPIVersionAndKind(v1alpha1.APIVersion, "Experiment"),
		schema.FromAPIVersionAndKind(v1alpha1.APIVersion, "AnalysisRun"),
		appsv1.SchemeGroupVersion.WithKind("ReplicaSet"),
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

// isSubject reports whether an object is reconciled: a Rollout or an Experiment
// of our namespaces, an object that such a Rollout has marked, or a run that we measure.
func (o *Options) isSubject(object metav1.Object) bool {
	switch object := object.(type) {
	case *v1alpha1.AnalysisRun:
		return o.measures(object)
	case *v1alpha1.Rollout, *v1alpha1.Experiment:
		return o.runsNamespace(object.GetNamespace())
	}
	return slices.ContainsFunc(rollout.Owners(object, o.Routers...), func(owner patch.Ref) bool { return o.runsNamespace(owner.Namespace) })
}

func kindOf(ref patch.Ref) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)
}

func refOf(kind schema.GroupVersionKind, object metav1.Object) patch.Ref {
	return patch.Ref{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}
