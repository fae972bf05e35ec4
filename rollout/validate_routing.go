package rollout

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// validateRouting checks the fields that name lanes and routers.
func (o *observed) validateRouting() []traffic.Problem {
	c := checker{observed: o}
	canary, services := o.canary, laneServices(o.canary, ping)
	for i, service := range services {
		if service.name == "" || slices.ContainsFunc(services[:i], func(other laneService) bool { return other.name == service.name }) {
			c.add(canaryField+service.field, fmt.Sprintf("%q is empty, or has another role too", service.name), "give each role a Service of its own")
		}
	}
	if !o.routed() {
		if canary.PingPong != nil {
			c.add(canaryField+".pingPong", "needs a router", "add trafficRouting, or remove this")
		}
		return c.found
	}
	c.between(canaryField+".trafficRouting.maxTrafficWeight", canary.TrafficRouting.MaxTrafficWeight, 1, limits.TotalWeight)
	namesBoth, namesOne := canary.StableService != "" && canary.CanaryService != "", canary.StableService != "" || canary.CanaryService != ""
	albNeedsPair := o.alb() != nil && canary.PingPong == nil
	istioNeedsPair := o.istio() != nil && o.istio().DestinationRule == nil && (canary.PingPong == nil || namesOne)
	if (albNeedsPair || istioNeedsPair) && !namesBoth {
		c.add(canaryField, "lacks stableService or canaryService, which the router needs", "name both, or use pingPong, or for Istio a destinationRule")
	}
	if o.istio() != nil {
		c.istioFields(o.istio())
	}
	if o.alb() != nil {
		c.albFields(o.alb())
	}
	return c.found
}

func (c *checker) oneOrMany(field, one, many string, hasOne bool, count int) {
	if hasOne == (count > 0) {
		c.add(field, fmt.Sprintf("has both %s and %s, or neither", one, many), "give exactly one")
	} else if count > limits.Items {
		c.add(field+"."+many, fmt.Sprintf("has %d entries", count), fmt.Sprintf("use at most %d", limits.Items))
	}
}

func (c *checker) istioFields(spec *v1alpha1.IstioRouting) {
	c.oneOrMany(istioField, "virtualService", "virtualServices", spec.VirtualService != nil, len(spec.VirtualServices))
	if rule := spec.DestinationRule; rule != nil && (rule.StableSubsetName == rule.CanarySubsetName || rule.StableSubsetName == "" || rule.CanarySubsetName == "") {
		c.add(istioField+".destinationRule", fmt.Sprintf("the subsets are %q and %q", rule.StableSubsetName, rule.CanarySubsetName),
			"give stableSubsetName and canarySubsetName, and make them differ")
	}
}

func (c *checker) albFields(spec *v1alpha1.ALBRouting) {
	c.oneOrMany(albField, "ingress", "ingresses", spec.Ingress != "", len(spec.Ingresses))
	if c.canary.PingPong != nil && spec.RootService == "" {
		c.add(albField+".rootService", "is needed with pingPong, as neither Service is always stable", "name the Ingress's backend")
	}
	if sticky := spec.StickinessConfig; sticky != nil && sticky.Enabled && (sticky.DurationSeconds < 1 || sticky.DurationSeconds > 604800) {
		c.add(albField+".stickinessConfig.durationSeconds", fmt.Sprintf("%d is out of range", sticky.DurationSeconds), "use 1 to 604800")
	}
}

// validateAgainstRouters checks what the steps and the template will ask of
// the routers, so that no update fails half-way.
func (o *observed) validateAgainstRouters() (problems []traffic.Problem) {
	if o.routing.alb != nil {
		problems = o.validateGates(o.routing.alb)
	}
	for i := range o.canary.Steps {
		if step := &o.canary.Steps[i]; step.SetHeaderRoute == nil && step.SetMirrorRoute == nil || len(problems) > 0 {
			continue
		}
		routes, field := steps.At(o.canary, o.replicas, i).Routes, fmt.Sprintf("%s.steps[%d]", canaryField, i)
		if o.routing.istio != nil && len(routes) > 0 {
			problems = append(problems, o.routing.istio.Check(routes, field)...)
		}
		if o.routing.alb != nil {
			problems = append(problems, o.routing.alb.Check(routes, field)...)
		}
	}
	return problems
}
