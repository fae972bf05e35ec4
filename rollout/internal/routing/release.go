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
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/subsets"
)

// Owners returns the Rollouts that have marked an object, sorted.
func Owners(object metav1.Object, providers []router.Provider) []patch.Ref {
	owners := append(markedBy(object, providers), marks.Rollouts(object, marks.Keys(object.GetAnnotations(), marks.Instances)...)...)
	slices.SortFunc(owners, func(a, b patch.Ref) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return slices.Compact(owners)
}

// markedBy returns the Rollouts that have more in an object than an instance id.
func markedBy(object metav1.Object, providers []router.Provider) []patch.Ref {
	owners := marks.Rollouts(object, object.GetAnnotations()[marks.ManagedBy])
	for _, provider := range providers {
		owners = append(owners, provider.Owners(object)...)
	}
	return owners
}

// Release returns the writes that free an object from owner, as far as c does
// not name it. For an owner that is gone, c is empty.
func Release(kind kinds.Kind, object metav1.Object, owner patch.Ref, c *Config, providers []router.Provider) []patch.Write {
	if slices.Contains(markedBy(object, providers), owner) {
		return releaseMarks(kind.Name(), object, owner, c, providers)
	}
	// A caller's router knows nothing of the id, which therefore goes last.
	if marks.Instance(object, owner) == "" || kind.APIVersion() == "" {
		return nil
	}
	return []patch.Write{writeInstance(kind, object, owner, "")}
}

func releaseMarks(kind string, object metav1.Object, owner patch.Ref, c *Config, providers []router.Provider) []patch.Write {
	names := func(q patch.Query) bool {
		return q.Kind == kind && q.Namespace == object.GetNamespace() && (q.Name == object.GetName() || q.Name == "")
	}
	for _, r := range c.Routers {
		if provider, ok := r.Provider.(router.LaneProvider); ok && slices.ContainsFunc(r.Needs, names) {
			return provider.ReleaseLanes(kind, object, r.Spec)
		}
	}
	if slices.ContainsFunc(c.Needs(), names) {
		return nil
	}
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
