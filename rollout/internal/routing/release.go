package routing

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/subsets"
)

// Owners returns the objects of a kind that have marked an object, sorted.
func Owners(object metav1.Object, kind kinds.Kind, providers []router.Provider) []patch.Ref {
	annotations := object.GetAnnotations()
	noted := marks.Owners(object, append(marks.Keys(annotations, marks.Instances), marks.Keys(annotations, marks.Retreats)...)...)
	owners := ofKind(kind, append(markedBy(object, providers), noted...))
	slices.SortFunc(owners, func(a, b patch.Ref) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(owners)
}

// ofKind returns the owners that are of a kind, in that kind's version.
func ofKind(kind kinds.Kind, owners []patch.Ref) (kept []patch.Ref) {
	for _, owner := range owners {
		if kinds.GroupKindOf(owner.APIVersion, owner.Kind) == kind.GroupKind() {
			kept = append(kept, kind.Named(owner.Namespace, owner.Name))
		}
	}
	return kept
}

// isMarkedBy reports whether an owner has some part of an object.
func isMarkedBy(owner patch.Ref, object metav1.Object, providers []router.Provider) bool {
	return slices.Contains(ofKind(kinds.Of(owner), markedBy(object, providers)), owner)
}

// markedBy returns all who own some part of an object.
func markedBy(object metav1.Object, providers []router.Provider) []patch.Ref {
	owners := marks.Owners(object, object.GetAnnotations()[marks.ManagedBy])
	for _, provider := range providers {
		owners = append(owners, provider.Owners(object)...)
	}
	return owners
}

// Release returns the writes that free an object from owner, as far as c does
// not name it. For an owner that is gone, c is empty.
func Release(kind kinds.Kind, object metav1.Object, owner patch.Ref, c *Config, providers []router.Provider) []patch.Write {
	names := func(q patch.Query) bool {
		return q.Kind == kind.Name() && q.Namespace == object.GetNamespace() && (q.Name == object.GetName() || q.Name == "")
	}
	isNamed, isMarked := slices.ContainsFunc(c.Needs(), names), isMarkedBy(owner, object, providers)
	switch _, retreated := record.RetreatOn(object, owner); {
	case isMarked && isNamed:
		return releaseLanes(kind.Name(), object, c, names)
	case isMarked:
		return releaseAll(kind.Name(), object, owner, providers)
	// A caller's router knows nothing of the other marks, which therefore go last.
	case kind.APIVersion() == "":
	case retreated && !isNamed:
		return []patch.Write{removeRetreat(kind, object, owner)}
	case marks.Instance(object, owner) != "":
		return []patch.Write{writeInstance(kind, object, owner, "")}
	}
	return nil
}

// releaseLanes unpins the lanes that c no longer has in an object that it still names.
func releaseLanes(kind string, object metav1.Object, c *Config, names func(patch.Query) bool) []patch.Write {
	if slices.ContainsFunc(c.FormerRouters, func(r Router) bool { return r.OwnLanes && slices.ContainsFunc(r.Needs, names) }) {
		return nil
	}
	for _, r := range c.Routers {
		if provider, ok := r.Provider.(router.LaneProvider); ok && slices.ContainsFunc(r.Needs, names) {
			return provider.ReleaseLanes(kind, object, r.Spec)
		}
	}
	return nil
}

func releaseAll(kind string, object metav1.Object, owner patch.Ref, providers []router.Provider) []patch.Write {
	if service, ok := object.(*corev1.Service); ok {
		return subsets.ReleaseService(service, owner, v1alpha1.HashLabel)
	}
	for _, provider := range providers {
		if writes := provider.Release(kind, object, owner); len(writes) > 0 {
			return writes
		}
	}
	return nil
}
