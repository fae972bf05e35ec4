package rollout

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/router"
)

// Owners returns the Rollouts that have marked a lane's or a router's object.
// Only an object that has some needs [ReleaseInstance]. routers are as for [Gather].
func Owners(object metav1.Object, routers ...router.Provider) []patch.Ref {
	return routing.Owners(object, withBuiltInRouters(routers))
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
	kind, object, err := store.Normalize(object)
	if err != nil {
		return patch.Changes{}, err
	}
	for _, owner := range Owners(object, routers...) {
		source := snapshot.Source{Objects: &store.Store{}, Providers: withBuiltInRouters(routers)}
		query := []patch.Query{{Ref: owner}}
		if err := source.Objects.Fill(ctx, reader, func() []patch.Query { return source.Objects.Unanswered(query) }); err != nil {
			return patch.Changes{}, fmt.Errorf("release %s %s/%s: %w", kind.Kind, object.GetNamespace(), object.GetName(), err)
		}
		guard, ownersID := patch.Guard{Object: owner}, marks.Instance(object, owner)
		if source.Rollout = store.Get[*v1alpha1.Rollout](source.Objects, kinds.Rollout, owner.Namespace, owner.Name); source.Rollout != nil {
			guard, ownersID = kinds.Rollout.Guard(source.Rollout), source.Rollout.Labels[v1alpha1.InstanceIDLabel]
		}
		if ownersID != instanceID {
			continue
		}
		config, known := stillNamed(source)
		if !known {
			continue
		}
		if writes := routing.Release(store.RequestKind(object), object, owner, &config, source.Providers); len(writes) > 0 {
			return patch.Changes{Guards: []patch.Guard{guard}, Writes: writes}, nil
		}
	}
	return patch.Changes{}, nil
}

// stillNamed returns the lanes and routers of an owner, which may be gone. What
// a refused Rollout names is not known, or is another controller's business.
func stillNamed(source snapshot.Source) (config routing.Config, known bool) {
	if source.Rollout == nil || source.Rollout.DeletionTimestamp != nil {
		return config, true
	}
	chosen, refusal := strategyOf(source)
	if refusal != nil || source.Rollout.SpecError != nil {
		return config, false
	}
	return source.Configure(chosen.Outline(false).Routing), true
}
