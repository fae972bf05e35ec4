// Package owner addresses the object that is planned for: a Rollout, or an object of
// another kind that a Rollout describes.
package owner

import (
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
)

// Kind returns the kind under which the object is written.
func Kind(ro *v1alpha1.Rollout) kinds.Kind {
	if ro.Paths == nil {
		return kinds.Rollout
	}
	return kinds.Kind(ro.APIVersion + "/" + ro.Kind)
}

// Ref returns the object's reference.
func Ref(ro *v1alpha1.Rollout) patch.Ref { return Kind(ro).Ref(ro) }

// StatusPath returns where the object has the Rollout's status.
func StatusPath(ro *v1alpha1.Rollout) edit.Path {
	if ro.Paths == nil {
		return "/status"
	}
	return edit.Path(ro.Paths.Status)
}

// SpecPath returns where the object has paused and restartAt, or "" if it has neither.
func SpecPath(ro *v1alpha1.Rollout) edit.Path {
	if ro.Paths == nil {
		return "/spec"
	}
	return edit.Path(ro.Paths.Spec)
}
