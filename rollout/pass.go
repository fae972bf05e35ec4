package rollout

import (
	"context"
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// PlanFor reads a Rollout, gathers its state, takes the time and returns [Next]. The
// plan is empty if the Rollout is gone. routers are as for [Gather].
func PlanFor(ctx context.Context, cluster patch.Cluster, rollout patch.Ref, options Options, routers ...router.Provider) (Plan, error) {
	return planFor(ctx, cluster, cluster.Now, rollout, options, routers)
}

func planFor(ctx context.Context, reader patch.Reader, now func() time.Time, ref patch.Ref, options Options, routers []router.Provider) (Plan, error) {
	if ref.Name == "" {
		return Plan{}, fmt.Errorf("the reference to a %s has no name; give one", ref.Kind)
	}
	found, err := reader.Read(ctx, patch.Query{Ref: ref})
	if err != nil || len(found) == 0 {
		return Plan{}, err
	}
	state, err := NewState(found[0], routers...)
	// Another instance's objects may be forbidden. Its plan only takes our finalizer off.
	if err == nil && !state.isOfAnother(options.InstanceID) {
		err = state.fill(ctx, reader)
	}
	if err != nil {
		return Plan{}, err
	}
	return Next(state, now(), options)
}
