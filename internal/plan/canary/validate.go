package canary

import (
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/internal/plan/validate"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// Validate implements [validate.Strategy].
func (s Strategy) Validate(facts *snapshot.Snapshot) []traffic.Problem {
	spec, c := s.spec(), validate.Checker{Facts: facts}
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
	spec := s.spec()
	update := router.Update{ShrinksStable: spec.DynamicStableScale}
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
