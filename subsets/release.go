package subsets

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
)

// ReleaseService returns the write, if any, that unpins a Service which owner
// has marked. An unpinned lane has every pod that it had, so that is safe.
func ReleaseService(service *corev1.Service, owner patch.Ref, hashLabel string) []patch.Write {
	var p edit.Patch
	if service.Annotations[marks.ManagedBy] == marks.Name(owner) {
		p.Map("/spec/selector", service.Spec.Selector, unpinned(service.Spec.Selector, hashLabel))
		p.Map("/metadata/annotations", service.Annotations, marks.WithInstance(edit.With(service.Annotations, marks.ManagedBy, ""), owner, ""))
	}
	return released(&p, kinds.Service, service, owner)
}

// ReleaseSubsets is [ReleaseService] for the subsets of a DestinationRule,
// except those to keep.
func ReleaseSubsets(destinationRule metav1.Object, owner patch.Ref, hashLabel string, keep ...string) []patch.Write {
	p := unpinSubsets(mesh.RuleOf(destinationRule), destinationRule.GetAnnotations(), owner, hashLabel, keep)
	return released(&p, mesh.DestinationRule, destinationRule, owner)
}

func released(p *edit.Patch, kind kinds.Kind, object metav1.Object, owner patch.Ref) []patch.Write {
	if p.Empty() {
		return nil
	}
	return []patch.Write{p.Write(kind, object, "unpin what "+owner.String()+" no longer uses")}
}

func unpinSubsets(rule mesh.Rule, annotations map[string]string, ref patch.Ref, hashLabel string, keep []string) (p edit.Patch) {
	owner := marks.Name(ref)
	unpin := func(i int) {
		if i >= 0 {
			p.Map(subsetsPath.Index(i).Key("labels"), rule.Labels(i), unpinned(rule.Labels(i), hashLabel))
		}
	}
	inUse := len(keep) > 0
	left := annotations
	for _, mark := range []string{marks.Subsets, marks.ArmSubsets} {
		for name, claimant := range marks.Claims(annotations[mark]).All {
			// An owner that still uses the rule removes its arms by itself.
			if claimant == owner && !slices.Contains(keep, name) && (mark == marks.Subsets || !inUse) {
				unpin(rule.Find(name))
				left = edit.With(left, mark, string(marks.Claims(left[mark]).With(name, "")))
			}
		}
	}
	if annotations[marks.ManagedBy] == owner && !inUse {
		left = edit.With(left, marks.ManagedBy, "")
		for i := range rule.Len() {
			if hasUpstreamsClaim(annotations, owner) && rule.Labels(i)[hashLabel] != "" {
				unpin(i)
			}
		}
	}
	if !inUse {
		left = marks.WithInstance(left, ref, "")
	}
	p.Map("/metadata/annotations", annotations, left)
	return p
}

// hasUpstreamsClaim reports whether only the DestinationRule itself is marked for owner,
// by which upstream means every subset with a hash.
func hasUpstreamsClaim(annotations map[string]string, owner string) bool {
	return annotations[marks.ManagedBy] == owner && annotations[marks.Subsets]+annotations[marks.ArmSubsets] == ""
}
