package marks

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/patch"
)

// Instances maps "NAMESPACE/NAME" to that owner's instance id, if it has one.
// Once an owner is gone, nothing else says which controller cleans up after it.
const Instances = "trafficshift/instances"

// Instance returns the id that an object has recorded for an owner, or "".
func Instance(object metav1.Object, owner patch.Ref) string {
	if !Has(object, Instances) {
		return ""
	}
	return Decode[map[string]string](object.GetAnnotations(), Instances)[Key(owner)]
}

// Has reports whether an object has an annotation. It is asked in every plan, so
// it avoids the copy that GetAnnotations makes for an unstructured object.
func Has(object metav1.Object, key string) bool {
	if u, ok := object.(*unstructured.Unstructured); ok {
		_, found, _ := unstructured.NestedFieldNoCopy(u.Object, "metadata", "annotations", key)
		return found
	}
	return object.GetAnnotations()[key] != ""
}

// WithInstance returns annotations with an owner's id set or, if empty, removed.
func WithInstance(annotations map[string]string, owner patch.Ref, id string) map[string]string {
	if Decode[map[string]string](annotations, Instances)[Key(owner)] == id {
		return edit.Merged(annotations)
	}
	return Set(annotations, Instances, Key(owner), id, id != "")
}
