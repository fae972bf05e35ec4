package canary

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
	"github.com/trafficshift/trafficshift/router"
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
func (s Strategy) Update(facts *snapshot.Snapshot, everyStep bool) router.Update {
	update := router.Update{ShrinksStable: s.spec.DynamicStableScale, Experiments: weightedExperiments(facts)}
	for _, i := range openingSteps(s.spec.Steps, everyStep) {
		if routes := steps.At(s.spec, facts.Replicas, i).Routes; len(routes) > 0 {
			update.Openings = append(update.Openings, router.Opening{Routes: routes, Field: facts.Outline.StepField(i)})
		}
	}
	return update
}

// openingSteps returns the steps that name a managed route. Unless every one is
// asked for, it leaves out those to which the next only adds.
func openingSteps(all []v1alpha1.Step, every bool) (indexes []int) {
	named := map[string]bool{}
	for i := range all {
		names := steps.RouteNames(&all[i])
		if len(names) == 0 {
			continue
		}
		if len(indexes) > 0 && !every && !slices.ContainsFunc(names, func(name string) bool { return named[name] }) {
			indexes = indexes[:len(indexes)-1]
		}
		indexes = append(indexes, i)
		for _, name := range names {
			named[name] = true
		}
	}
	return indexes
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
