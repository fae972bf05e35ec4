package rollout

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/release"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
)

// Owners returns the Rollouts that have marked a lane's or a router's object.
// Only an object that has some needs [ReleaseInstance]. routers are as for [Gather].
func Owners(object metav1.Object, routers ...router.Provider) []patch.Ref {
	return routing.Owners(object, kinds.Rollout, withBuiltInRouters(routers))
}

// ReleaseInstance returns the changes that free an object from a Rollout which
// is gone or no longer names it: its lanes are unpinned, and the routes and
// destinations that it added are removed. An arm's subset stays, unpinned, as a
// route may still name it. Without this, a deleted Rollout would leave lanes
// that select no pod.
//
// It reads the [Owners] through reader, and frees the object from one of them
// at a time, if that has the [Options.InstanceID] instanceID. A Rollout that is
// gone has the id that was recorded with its marks. routers are as for [Gather].
func ReleaseInstance(ctx context.Context, reader patch.Reader, object metav1.Object, instanceID string, routers ...router.Provider) (patch.Changes, error) {
	return releaseFrom(ctx, kinds.Rollout, reader, object, instanceID, routers)
}

func releaseFrom(ctx context.Context, ownerKind kinds.Kind, reader patch.Reader, object metav1.Object, instanceID string, routers []router.Provider) (patch.Changes, error) {
	kind, object, err := store.Normalize(object)
	if err != nil {
		return patch.Changes{}, err
	}
	providers := withBuiltInRouters(routers)
	for _, owner := range routing.Owners(object, ownerKind, providers) {
		source := snapshot.Source{Objects: &store.Store{}, Providers: providers}
		if err := source.Objects.Fill(ctx, reader, func() []patch.Query { return release.Needs(source.Objects, owner) }); err != nil {
			return patch.Changes{}, fmt.Errorf("release %s %s/%s: %w", kind.Kind, object.GetNamespace(), object.GetName(), err)
		}
		if changes := release.From(source, strategyOf, owner, object, instanceID); len(changes.Writes) > 0 {
			return changes, nil
		}
	}
	return patch.Changes{}, nil
}
