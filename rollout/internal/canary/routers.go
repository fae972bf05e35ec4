package canary

import (
	"encoding/json"
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Weights that a router was given stay in it when it leaves the spec, and
// going on without it would repoint and shrink what they send traffic to. So
// an update keeps the routers that it began with until it has come to rest.

// withFormerRouters returns a Rollout's strategy, with the lanes and routers of
// the update in hand if trafficRouting has been removed since that began.
func withFormerRouters(ro *v1alpha1.Rollout) *v1alpha1.CanaryStrategy {
	if ro.Spec.Strategy.Canary.TrafficRouting != nil {
		return ro.Spec.Strategy.Canary
	}
	var former v1alpha1.CanaryStrategy
	stored := conditions.Message(ro.Status.Conditions, conditions.Routers)
	if stored == "" || json.Unmarshal([]byte(stored), &former) != nil {
		return ro.Spec.Strategy.Canary
	}
	spec := *ro.Spec.Strategy.Canary
	spec.StableService, spec.CanaryService, spec.PingPong, spec.TrafficRouting = former.StableService, former.CanaryService, former.PingPong, former.TrafficRouting
	return &spec
}

// noteRouters keeps the condition that withFormerRouters reads.
func (s Strategy) noteRouters(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, list []v1alpha1.Condition) []v1alpha1.Condition {
	c := conditions.Editor{List: list, Now: at.Time()}
	former, stored := s.spec != s.ro.Spec.Strategy.Canary, facts.Condition(conditions.Routers) != nil
	updating := at.IsCanary() && !at.Abort
	atRest := !updating && (!stored || moves.Routed && !moves.IsWaiting(traffic.WaitSettle))
	switch {
	// A former router that cannot be read has been taken away on purpose.
	case s.spec.TrafficRouting == nil, atRest, former && len(facts.Routing.Problems) > 0:
		c.Note(conditions.Routers, "", "")
	case !at.Invalid() && (!stored || s.ro.Status.ObservedGeneration != strconv.FormatInt(s.ro.Generation, 10)):
		c.Note(conditions.Routers, "InUse", string(edit.JSON(v1alpha1.CanaryStrategy{
			StableService: s.spec.StableService, CanaryService: s.spec.CanaryService, PingPong: s.spec.PingPong, TrafficRouting: s.spec.TrafficRouting,
		})))
	}
	return c.List
}
