package replicasets

import (
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
)

// RoleMetadata returns the role's metadata that a ReplicaSet's template has.
func RoleMetadata(rs *appsv1.ReplicaSet) *v1alpha1.Metadata {
	return marks.Decode[*v1alpha1.Metadata](rs.Annotations, RoleMetadataAnnotation)
}

// WithRoleMetadata returns the labels and annotations of meta with one role's
// in place of some others'. A key that template has too gets its value back.
func WithRoleMetadata(meta metav1.ObjectMeta, template *corev1.PodTemplateSpec, role *v1alpha1.Metadata, others ...*v1alpha1.Metadata) metav1.ObjectMeta {
	result := metav1.ObjectMeta{Labels: edit.Merged(meta.Labels), Annotations: edit.Merged(meta.Annotations)}
	undo := func(have, added, original map[string]string) {
		for key, value := range added {
			if was, ok := original[key]; ok && have[key] == value {
				have[key] = was
			} else if have[key] == value {
				delete(have, key)
			}
		}
	}
	for _, other := range others {
		if other != nil {
			undo(result.Labels, other.Labels, template.Labels)
			undo(result.Annotations, other.Annotations, template.Annotations)
		}
	}
	if role != nil {
		maps.Copy(result.Labels, role.Labels)
		maps.Copy(result.Annotations, role.Annotations)
	}
	return result
}

// EncodeRoleMetadata returns the value of [RoleMetadataAnnotation].
func EncodeRoleMetadata(role *v1alpha1.Metadata) string {
	if role == nil || len(role.Labels)+len(role.Annotations) == 0 {
		return ""
	}
	return string(edit.JSON(role))
}
