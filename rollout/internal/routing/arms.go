package routing

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// modelOf returns the role whose lanes an arm copies, or "" once there is no need.
func modelOf(e *arms.Experiment, arm *arms.Arm) traffic.Role {
	if !arms.Unfinished(e.Experiment) {
		return ""
	}
	return arm.Like
}

// weightedArms returns the arms that a router may add lanes for.
func weightedArms(pods Pods) (weighted []router.WeightedArm) {
	for _, e := range pods.Experiments {
		for i := range e.Arms {
			if arm := &e.Arms[i]; arm.Like != "" {
				weighted = append(weighted, router.WeightedArm{
					Name: arms.ShortName(arm.SetName), Role: arm.Role(), Like: modelOf(e, arm), Bare: pods.BareArms, PodLabels: arm.Template.Labels,
				})
			}
		}
	}
	return weighted
}

// armServices returns the Service lanes that the arms have, or are to have.
func armServices(c *Config, pods Pods) (lanes []subsets.ArmCopy) {
	for _, e := range pods.Experiments {
		for i := range e.Arms {
			if arm := &e.Arms[i]; arm.ServiceIsLane && arm.ServiceName != "" && !arm.ServiceTaken {
				lanes = append(lanes, subsets.ArmCopy{
					ID: traffic.LaneID{Service: arm.ServiceName}, Role: arm.Role(), Like: traffic.LaneID{Service: c.modelService(modelOf(e, arm))},
					Bare: pods.BareArms, PodLabels: arm.Template.Labels, Controller: kinds.Experiment.Controller(e), Service: arm.OwnService,
				})
			}
		}
	}
	return lanes
}

// modelService returns the Service of a role, for the first router that sends to Services.
func (c *Config) modelService(role traffic.Role) string {
	i := slices.IndexFunc(c.Routers, func(r Router) bool { return !r.OwnLanes })
	if i < 0 || role == "" {
		return ""
	}
	stable, canary := c.Routers[i].services()
	if role == traffic.Stable {
		return stable
	}
	return canary
}

// armLanes describes to the routers those of some lanes that are arms'.
func armLanes(lanes []traffic.Lane, configured []subsets.ArmCopy) (described []router.ArmLane) {
	for _, lane := range lanes {
		if !lane.Role.IsArm() {
			continue
		}
		arm := router.ArmLane{ID: lane.ID, Role: lane.Role}
		if i := slices.IndexFunc(configured, func(arm subsets.ArmCopy) bool { return arm.ID == lane.ID }); i >= 0 {
			arm.Bare = configured[i].Bare
			if j := slices.IndexFunc(lanes, func(model traffic.Lane) bool { return model.ID == configured[i].Like }); j >= 0 {
				arm.Like = lanes[j].Role
			}
		}
		described = append(described, arm)
	}
	return described
}
