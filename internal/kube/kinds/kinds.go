// Package kinds names the kinds of object that planning reads and writes.
package kinds

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
)

// Kind is the kind of an object.
type Kind string

// The kinds.
const (
	Rollout                 Kind = "Rollout"
	Experiment              Kind = "Experiment"
	AnalysisRun             Kind = "AnalysisRun"
	AnalysisTemplate        Kind = "AnalysisTemplate"
	ClusterAnalysisTemplate Kind = "ClusterAnalysisTemplate"
	ReplicaSet              Kind = "ReplicaSet"
	Deployment              Kind = "Deployment"
	PodTemplate             Kind = "PodTemplate"
	Pod                     Kind = "Pod"
	Service                 Kind = "Service"
	Ingress                 Kind = "Ingress"
	VirtualService          Kind = "VirtualService"
	DestinationRule         Kind = "DestinationRule"
)

// APIVersion returns the version that requests use, or "" for another kind.
func (k Kind) APIVersion() string {
	switch k {
	case Rollout, Experiment, AnalysisRun, AnalysisTemplate, ClusterAnalysisTemplate:
		return "argoproj.io/v1alpha1"
	case ReplicaSet, Deployment:
		return "apps/v1"
	case PodTemplate, Pod, Service:
		return "v1"
	case Ingress:
		return "networking.k8s.io/v1"
	case VirtualService, DestinationRule:
		// Istio serves one schema under three versions; v1 needs Istio 1.22.
		return "networking.istio.io/v1beta1"
	}
	return ""
}

// TypeMeta returns the header of a new object.
func (k Kind) TypeMeta() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: k.APIVersion(), Kind: string(k)}
}

// Named returns the reference to an object of this kind.
func (k Kind) Named(namespace, name string) patch.Ref {
	if k == ClusterAnalysisTemplate {
		namespace = ""
	}
	return patch.Ref{APIVersion: k.APIVersion(), Kind: string(k), Namespace: namespace, Name: name}
}

// Ref returns the reference to an object, which is of this kind.
func (k Kind) Ref(object metav1.Object) patch.Ref {
	return k.Named(object.GetNamespace(), object.GetName())
}

// Guard returns the guard that an object is as it was read.
func (k Kind) Guard(object metav1.Object) patch.Guard {
	return patch.Guard{Object: k.Ref(object), ResourceVersion: object.GetResourceVersion()}
}

// Controller returns the owner reference that makes an object a controller.
func (k Kind) Controller(object metav1.Object) metav1.OwnerReference {
	return metav1.OwnerReference{
		APIVersion: k.APIVersion(), Kind: string(k), Name: object.GetName(), UID: object.GetUID(),
		Controller: new(true), BlockOwnerDeletion: new(true),
	}
}

// Controls reports whether owner, which is of this kind, controls object.
func (k Kind) Controls(owner, object metav1.Object) bool {
	ref := metav1.GetControllerOfNoCopy(object)
	return ref != nil && ref.UID == owner.GetUID() && ref.Name == owner.GetName() && ref.Kind == string(k) &&
		object.GetNamespace() == owner.GetNamespace()
}
