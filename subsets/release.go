package subsets

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/edit"
	"github.com/trafficshift/trafficshift/internal/kinds"
	"github.com/trafficshift/trafficshift/internal/marks"
	"github.com/trafficshift/trafficshift/internal/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Release returns the write, if any, that unpins the lanes which owner has
// marked in a *corev1.Service or a DestinationRule, except those to keep. An
// unpinned lane has every pod that it had, so this is always safe.
func Release(object metav1.Object, owner patch.Ref, hashLabel string, keep []traffic.LaneID) []patch.Write {
	reason := "unpin what " + owner.String() + " no longer uses"
	annotations := object.GetAnnotations()
	var p edit.Patch
	kind := kinds.DestinationRule
	if service, ok := object.(*corev1.Service); ok {
		kind = kinds.Service
		if annotations[marks.ManagedBy] == owner.Name && !slices.Contains(keep, traffic.LaneID{Service: service.Name}) {
			p.Map("/spec/selector", service.Spec.Selector, unpinned(service.Spec.Selector, hashLabel))
			p.Map("/metadata/annotations", annotations, edit.With(annotations, marks.ManagedBy, ""))
		}
	} else {
		p = releaseSubsets(mesh.RuleOf(object), annotations, owner.Name, hashLabel, keep)
	}
	if p.Empty() {
		return nil
	}
	return []patch.Write{p.Write(kind, object, reason)}
}

func releaseSubsets(rule mesh.Rule, annotations map[string]string, owner, hashLabel string, keep []traffic.LaneID) (p edit.Patch) {
	unpin := func(i int) {
		if i >= 0 {
			p.Map(subsetsPath.Index(i).Key("labels"), rule.Labels(i), unpinned(rule.Labels(i), hashLabel))
		}
	}
	inUse := slices.ContainsFunc(keep, func(id traffic.LaneID) bool { return id.Subset != "" })
	released := annotations
	for _, mark := range []string{marks.Subsets, marks.ArmSubsets} {
		for name, claimant := range marks.Claims(annotations[mark]).All {
			// An owner that still uses the rule removes its arms by itself.
			if claimant == owner && !slices.Contains(keep, traffic.LaneID{Subset: name}) && (mark == marks.Subsets || !inUse) {
				unpin(rule.Find(name))
				released = edit.With(released, mark, string(marks.Claims(released[mark]).With(name, "")))
			}
		}
	}
	if annotations[marks.ManagedBy] == owner && !inUse {
		released = edit.With(released, marks.ManagedBy, "")
		// Upstream marks only the object, and means every subset with a hash.
		for i := range rule.Len() {
			if annotations[marks.Subsets]+annotations[marks.ArmSubsets] == "" && rule.Labels(i)[hashLabel] != "" {
				unpin(i)
			}
		}
	}
	p.Map("/metadata/annotations", annotations, released)
	return p
}
