package controller

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
)

// keepContent drops the managed fields, which halves most objects. Routers and lanes
// keep theirs, because a drift event names who reverted them.
func keepContent(object metav1.Object) metav1.Object {
	switch object.(type) {
	case *corev1.Service, *networkingv1.Ingress, *unstructured.Unstructured:
	default:
		object.SetManagedFields(nil)
	}
	return object
}

// keepForPlans drops all that no plan reads. Most of a cluster has nothing to do with any Rollout.
func keepForPlans(object metav1.Object) metav1.Object {
	switch typed := object.(type) {
	case *appsv1.Deployment, *corev1.PodTemplate:
		return stubOf(object)
	case *appsv1.ReplicaSet:
		if replicasets.Labelled(typed).Labels[v1alpha1.HashLabel] == "" {
			return stubOf(object)
		}
	case *corev1.Service:
		trimService(typed)
	case *v1alpha1.Rollout:
		typed.ManagedFields = statusWriters(typed.ManagedFields)
		return object
	}
	return keepContent(object)
}

var (
	ownsSelector = fieldSet(`{"f:spec":{"f:selector":{}}}`)
	ownsOthers   = fieldSet(`{}`)
)

func fieldSet(text string) *metav1.FieldsV1 {
	set := &metav1.FieldsV1{}
	_ = set.UnmarshalJSON([]byte(text)) // It only copies.
	return set
}

// trimService leaves of the managed fields only who has the selector.
func trimService(service *corev1.Service) {
	for i, entry := range service.ManagedFields {
		kept := metav1.ManagedFieldsEntry{Manager: entry.Manager, Time: entry.Time, Subresource: entry.Subresource, FieldsV1: ownsOthers}
		if marks.Owns(entry, "selector") {
			kept.FieldsV1 = ownsSelector
		}
		service.ManagedFields[i] = kept
	}
	// The key stays, as a patch would replace annotations that seem to be empty.
	if _, found := service.Annotations[corev1.LastAppliedConfigAnnotation]; found {
		service.Annotations[corev1.LastAppliedConfigAnnotation] = ""
	}
}

// statusWriters returns, by name alone, the managers of what only a controller writes.
func statusWriters(entries []metav1.ManagedFieldsEntry) (writers []metav1.ManagedFieldsEntry) {
	for _, entry := range entries {
		if entry.FieldsV1 == nil || entry.Subresource == "status" && slices.ContainsFunc(reportedFields, func(field string) bool { return marks.Owns(entry, field) }) {
			writers = append(writers, metav1.ManagedFieldsEntry{Manager: entry.Manager})
		}
	}
	return writers
}
