package sim

import (
	"context"
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim/object"
)

// release frees the objects of Rollouts that no longer name them. As in package
// controller, a change of a Rollout's status is no reason to look again, unless
// it is to the record. ReplicaSets matter once their Rollout is being deleted.
func (r *Run) release(ctx context.Context) error {
	seen := slices.Clone(r.cache.view(object.Rollout, r.cluster.World))
	if len(seen) < len(r.rollouts) || slices.ContainsFunc(seen, (*object.Object).Terminating) {
		seen = append(seen, r.cache.view(object.ReplicaSet, r.cluster.World)...)
	}
	owners := len(seen)
	for _, kind := range r.scenario.RoutingKinds() {
		seen = append(seen, r.cache.view(kind, r.cluster.World)...)
	}
	if slices.EqualFunc(seen, r.controller.released, sameButForStatus) {
		return nil
	}
	r.controller.released = seen
	for _, o := range seen[owners:] {
		if len(rollout.Owners(o.Value(), r.scenario.Providers...)) == 0 {
			continue
		}
		changes, err := rollout.ReleaseInstance(ctx, reader{r}, o.Value(), "", r.scenario.Providers...)
		if err != nil {
			return err
		}
		if len(changes.Writes) > 0 {
			r.controller.released = nil
			r.apply(ctx, object.Key{}, changes, 0)
		}
	}
	return nil
}

func sameButForStatus(a, b *object.Object) bool {
	return a == b || a.Kind == object.Rollout && a.Key == b.Key && a.Meta.UID == b.Meta.UID && a.Meta.Generation == b.Meta.Generation &&
		a.Terminating() == b.Terminating() && maps.Equal(a.Meta.Labels, b.Meta.Labels) &&
		messageOf(object.As[v1alpha1.Rollout](a), recordCondition) == messageOf(object.As[v1alpha1.Rollout](b), recordCondition)
}
