package rollout

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// armsAnnotation maps an Experiment's weighted arms to the roles that they copy.
const armsAnnotation = "trafficshift/arms"

func (o *observed) armsNeedServices() bool {
	return o.alb() != nil || o.istio() != nil && o.istio().DestinationRule == nil
}

// armRole returns the role that an arm's lanes copy, and whether it has lanes.
// Upstream has no annotation, and always routes to an arm's Service.
func (o *observed) armRole(e *arms.Experiment, arm *arms.Arm) (like traffic.Role, isLane bool) {
	if e.Annotations[armsAnnotation] == "" {
		return "", o.routed() && arm.OwnService != nil
	}
	like = marks.Decode[map[string]traffic.Role](e.Annotations, armsAnnotation)[arm.Name]
	return like, like != "" && o.routed()
}

// markLaneServices tells the experiments which Services are not theirs to manage.
func (o *observed) markLaneServices() {
	for _, e := range o.experiments {
		for i := range e.Arms {
			like, isLane := o.armRole(e, &e.Arms[i])
			e.Arms[i].ServiceIsLane = isLane && (like == "" || o.armsNeedServices())
		}
	}
}

// armLanes returns the lanes that the arms have, or are to have.
func (o *observed) armLanes(stable side) (lanes []subsets.Arm) {
	for _, e := range o.experiments {
		for i := range e.Arms {
			arm := &e.Arms[i]
			like, isLane := o.armRole(e, arm)
			if !isLane {
				continue
			}
			lane := subsets.Arm{Role: arm.Role(), PodLabels: arm.Template.Labels, Bare: o.Annotations[v1alpha1.ExperimentInheritAnnotation] == "false"}
			if o.istio() != nil && o.istio().DestinationRule != nil && like != "" {
				subset, rule := lane, o.istio().DestinationRule
				subset.ID.Subset = arms.ShortName(arm.SetName)
				subset.Like.Subset = roleOf(e, like, rule.StableSubsetName, rule.CanarySubsetName)
				lanes = append(lanes, subset)
			}
			if arm.ServiceIsLane && arm.ServiceName != "" && !arm.ServiceTaken {
				stableService, canaryService := o.pair(stable, o.istio() == nil || o.istio().DestinationRule != nil)
				lane.ID.Service, lane.Like.Service = arm.ServiceName, roleOf(e, like, stableService, canaryService)
				lane.Controller, lane.Service = kinds.Experiment.Controller(e), arm.OwnService
				if rule := o.objects.Object(kinds.DestinationRule, o.Namespace, arm.ServiceName); rule != nil && kinds.Experiment.Controls(e, rule) {
					lane.DestinationRule = rule
				}
				lane.LikeDestinationRule = o.ruleFor(lane.Like.Service)
				lanes = append(lanes, lane)
			}
		}
	}
	return lanes
}

// roleOf returns the name of the lane to copy, or "" once there is no need.
func roleOf(e *arms.Experiment, like traffic.Role, stable, canary string) string {
	switch {
	case !arms.Unfinished(e.Experiment), like == "":
		return ""
	case like == traffic.Stable:
		return stable
	}
	return canary
}

// ruleFor returns the DestinationRule whose policy a Service has: as in Istio,
// the oldest that has one.
func (o *observed) ruleFor(service string) metav1.Object {
	if service == "" || o.istio() == nil || o.istio().DestinationRule != nil {
		return nil
	}
	rules := store.List(o.objects, kinds.DestinationRule, func(rule metav1.Object) bool {
		return rule.GetNamespace() == o.Namespace && mesh.Names(mesh.RuleOf(rule).Host(), service, o.Namespace)
	})
	if len(rules) == 0 {
		return nil
	}
	return rules[max(0, slices.IndexFunc(rules, func(rule metav1.Object) bool { return mesh.RuleOf(rule).Tree()["trafficPolicy"] != nil }))]
}

// istioArms returns the arms' lanes that VirtualServices send to.
func istioArms(lanes []traffic.Lane, config *subsets.Config) (routed []istio.Arm) {
	for _, lane := range lanes {
		hasSubset := slices.ContainsFunc(config.Arms, func(arm subsets.Arm) bool { return arm.Role == lane.Role && arm.ID.Subset != "" })
		if lane.Role == traffic.Stable || lane.Role == traffic.Canary || lane.ID.Service != "" && hasSubset {
			continue
		}
		arm := istio.Arm{ID: lane.ID}
		if i := slices.IndexFunc(config.Arms, func(arm subsets.Arm) bool { return arm.ID == lane.ID }); i >= 0 {
			arm.Bare = config.Arms[i].Bare
			if j := slices.IndexFunc(lanes, func(model traffic.Lane) bool { return model.ID == config.Arms[i].Like }); j >= 0 {
				arm.LikeRole = lanes[j].Role
			}
		}
		routed = append(routed, arm)
	}
	return routed
}
