// Package kinds names the kinds of object that planning reads and writes.
package kinds

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/patch"
)

// Kind is the API version that requests use, a slash, and the kind's name.
type Kind string

// The kinds that every Rollout may need. Routers define their own.
const (
	Rollout                 Kind = "argoproj.io/v1alpha1/Rollout"
	Experiment              Kind = "argoproj.io/v1alpha1/Experiment"
	AnalysisRun             Kind = "argoproj.io/v1alpha1/AnalysisRun"
	AnalysisTemplate        Kind = "argoproj.io/v1alpha1/AnalysisTemplate"
	ClusterAnalysisTemplate Kind = "argoproj.io/v1alpha1/ClusterAnalysisTemplate"
	ReplicaSet              Kind = "apps/v1/ReplicaSet"
	Deployment              Kind = "apps/v1/Deployment"
	PodTemplate             Kind = "v1/PodTemplate"
	Pod                     Kind = "v1/Pod"
	Service                 Kind = "v1/Service"
	Ingress                 Kind = "networking.k8s.io/v1/Ingress"
)

// Of returns the kind of a reference.
func Of(ref patch.Ref) Kind { return Kind(ref.APIVersion + "/" + ref.Kind) }

// Name returns the kind as objects and messages spell it: "ReplicaSet".
func (k Kind) Name() string { return string(k[strings.LastIndexByte(string(k), '/')+1:]) }

// APIVersion returns the version that requests use.
func (k Kind) APIVersion() string { return string(k[:max(0, len(k)-len(k.Name())-1)]) }

// GroupKind returns what all versions of the kind have in common.
func (k Kind) GroupKind() schema.GroupKind { return GroupKindOf(k.APIVersion(), k.Name()) }

// GroupKindOf is [Kind.GroupKind] for the fields of a reference.
func GroupKindOf(apiVersion, kind string) schema.GroupKind {
	return schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind()
}

// TypeMeta returns the header of a new object.
func (k Kind) TypeMeta() metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: k.APIVersion(), Kind: k.Name()}
}

// Named returns the reference to an object of this kind.
func (k Kind) Named(namespace, name string) patch.Ref {
	if k == ClusterAnalysisTemplate {
		namespace = ""
	}
	return patch.Ref{APIVersion: k.APIVersion(), Kind: k.Name(), Namespace: namespace, Name: name}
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
		APIVersion: k.APIVersion(), Kind: k.Name(), Name: object.GetName(), UID: object.GetUID(),
		Controller: new(true), BlockOwnerDeletion: new(true),
	}
}

// Controls reports whether owner, which is of this kind, controls object.
func (k Kind) Controls(owner, object metav1.Object) bool {
	ref := metav1.GetControllerOfNoCopy(object)
	return ref != nil && ref.UID == owner.GetUID() && ref.Name == owner.GetName() && ref.Kind == k.Name() &&
		object.GetNamespace() == owner.GetNamespace()
}
