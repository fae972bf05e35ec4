package canary

import (
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/internal/plan/validate"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate implements [validate.Strategy].
func (s Strategy) Validate(facts *snapshot.Snapshot) []traffic.Problem {
	spec, c := s.spec, validate.Checker{Facts: facts}
	c.NotNegative(field+".scaleDownDelaySeconds", spec.ScaleDownDelaySeconds)
	c.NotNegative(field+".scaleDownDelayRevisionLimit", spec.ScaleDownDelayRevisionLimit)
	c.NotNegative(field+".abortScaleDownDelaySeconds", spec.AbortScaleDownDelaySeconds)
	c.NotNegative(field+".minPodsPerReplicaSet", spec.MinPodsPerReplicaSet)
	switch routed := facts.Config.Routed(); {
	case !routed && spec.ScaleDownDelaySeconds != nil:
		c.Add(field+".scaleDownDelaySeconds", "needs a router", "add trafficRouting, or remove this")
	case !routed && spec.DynamicStableScale:
		c.Add(field+".dynamicStableScale", "needs a router", "add trafficRouting, or remove this")
	case spec.DynamicStableScale && spec.ScaleDownDelaySeconds != nil:
		c.Add(field+".scaleDownDelaySeconds", "cannot be used with dynamicStableScale", "remove one of them")
	}
	c.AntiAffinity(field+".antiAffinity", spec.AntiAffinity)
	c.RoleMetadata(field+".canaryMetadata", spec.CanaryMetadata)
	c.RoleMetadata(field+".stableMetadata", spec.StableMetadata)
	return append(c.Problems, steps.Validate(facts.Ref(), spec)...)
}

// Update implements [validate.Strategy].
func (s Strategy) Update(facts *snapshot.Snapshot) router.Update {
	spec := s.spec
	update := router.Update{ShrinksStable: spec.DynamicStableScale, Experiments: weightedExperiments(facts)}
	for i := range spec.Steps {
		if step := &spec.Steps[i]; step.SetHeaderRoute == nil && step.SetMirrorRoute == nil {
			continue
		}
		if routes := steps.At(spec, facts.Replicas, i).Routes; len(routes) > 0 {
			update.Openings = append(update.Openings, router.Opening{Routes: routes, Field: facts.Outline.StepField(i)})
		}
	}
	return update
}

// Ineffective implements [validate.Strategy].
func (s Strategy) Ineffective(facts *snapshot.Snapshot) []traffic.Problem {
	spec, c, routed := s.spec, validate.Checker{Facts: facts}, facts.Config.Routed()
	note := func(written bool, name, unless, fix string) {
		if written {
			c.Add(field+"."+name, "has no effect "+unless, fix)
		}
	}
	surge, _ := steps.Bounds(spec, max(1, facts.Replicas))
	note(spec.MaxSurge != nil && routed && !spec.DynamicStableScale, "maxSurge", "with a router, as stable keeps all its pods", "add dynamicStableScale: true, or remove this")
	note(surge == 0 && routed && spec.DynamicStableScale, "maxSurge", "at 0 with a router, as traffic can move only to an extra pod", "use 1 or more")
	note(spec.AbortScaleDownDelaySeconds != nil && !routed, "abortScaleDownDelaySeconds", "without a router", "add trafficRouting, or remove this")
	note(spec.MinPodsPerReplicaSet != nil && !routed, "minPodsPerReplicaSet", "without a router", "add trafficRouting, or remove this")
	note(spec.ScaleDownDelayRevisionLimit != nil && (!routed || spec.DynamicStableScale), "scaleDownDelayRevisionLimit", "without a router, or with dynamicStableScale", "remove this")
	note(spec.Analysis != nil && int(ptr.Deref(spec.Analysis.StartingStep, 0)) > len(spec.Steps), "analysis", "with a startingStep past the end of the steps", "lower startingStep")
	return c.Problems
}
