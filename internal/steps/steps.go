// Package steps says what a canary strategy's steps want, and when one is
// complete. A want is a fold over all the steps so far, so whatever is
// reverted from outside is simply wanted again.
//
// A canary strategy that is passed in must not be nil.
package steps

import (
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/traffic"
)

// Want is what the steps up to one of them ask for.
type Want struct {
	// Weight is the canary's traffic, out of [TotalWeight].
	Weight int32
	// CanaryPods and StablePods are the pod counts.
	CanaryPods, StablePods int32
	// Routes are the open header and mirror routes, in order of precedence.
	Routes []traffic.ManagedRoute
}

// At returns what the steps want at an index. Past the last step, the canary
// has all the traffic.
func At(canary *v1alpha1.CanaryStrategy, replicas int32, index int) Want {
	total := TotalWeight(canary)
	done := canary.Steps[:min(max(0, index+1), len(canary.Steps))]
	want := Want{Weight: total, Routes: openAfter(canary, done)}
	var scale *v1alpha1.SetCanaryScale
	if index < len(canary.Steps) {
		want.Weight = 0
		for i := range done {
			step := &done[i]
			if step.SetWeight != nil {
				want.Weight = min(max(0, *step.SetWeight), total)
			}
			if step.SetCanaryScale != nil {
				scale = step.SetCanaryScale
			}
		}
	}
	if canary.TrafficRouting == nil {
		surge, _ := Bounds(canary, replicas)
		want.CanaryPods, want.StablePods = podsWithoutRouter(replicas, want.Weight, surge > 0)
	} else {
		want.CanaryPods, want.StablePods = podsWithRouter(canary, replicas, want.Weight, scale)
	}
	return want
}

// TotalWeight returns the weight that means all traffic.
func TotalWeight(canary *v1alpha1.CanaryStrategy) int32 {
	if routing := canary.TrafficRouting; routing != nil && routing.MaxTrafficWeight != nil && *routing.MaxTrafficWeight > 0 {
		return *routing.MaxTrafficWeight
	}
	return 100
}
