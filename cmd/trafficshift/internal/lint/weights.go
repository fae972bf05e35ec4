package lint

import (
	"fmt"

	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// coarseWeight warns of the first weight that pod counts cannot come near: it
// would be over twice or under half as much, and at least 5 points off.
func (s *subject) coarseWeight() []traffic.Problem {
	spec := &s.Rollout.Spec
	pods := s.size()
	// Unset replicas are a workload's, which may be any number.
	if spec.Strategy.Canary == nil || spec.Strategy.Canary.TrafficRouting != nil || pods == 0 || spec.Replicas == nil && spec.WorkloadRef != nil {
		return nil
	}
	alone := *spec.Strategy.Canary
	for i, step := range spec.Strategy.Canary.Steps {
		if step.SetWeight == nil {
			continue
		}
		alone.Steps = spec.Strategy.Canary.Steps[i : i+1]
		want := steps.At(&alone, pods, 0)
		total := want.CanaryPods + want.StablePods
		share := 100 * want.CanaryPods / total
		if low, high := min(share, want.Weight), max(share, want.Weight); high > 2*low && high >= low+5 {
			return []traffic.Problem{{
				Object: inventory.RefOf(s.Rollout), Field: fmt.Sprintf("spec.strategy.canary.steps[%d].setWeight", i),
				Detail: fmt.Sprintf("without a router traffic follows pods, so with replicas: %d, %d%% is %d%% (%d of %d pods)", pods, want.Weight, share, want.CanaryPods, total),
				Fix:    "add trafficRouting or replicas, or use a weight that the pods can make",
			}}
		}
	}
	return nil
}
