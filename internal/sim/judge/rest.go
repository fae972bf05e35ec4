package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/sim/dataplane"
	"github.com/trafficshift/trafficshift/internal/sim/object"
)

// Idle judges a Rollout for which the controller, with a current cache, has
// nothing to write: unless it is done, its status must say why. It returns ""
// if all is well.
func Idle(o *object.Object) string {
	status := &object.As[v1alpha1.Rollout](o).Status
	switch {
	case status.Phase == "":
		return o.String() + " has no status.phase"
	case status.Phase != v1alpha1.RolloutHealthy && status.Message == "":
		return fmt.Sprintf("%s is %s, and status.message does not say why", o.Key, status.Phase)
	}
	return ""
}

// Unfinished judges a Rollout that has come to rest with healthy pods and no
// pause left to promote: it must have reached what was asked. It returns "" if
// it has.
func Unfinished(w object.World, o *object.Object) string {
	app, view := dataplane.AppOf(w, o), dataplane.ViewOf(w)
	status := &app.Rollout.Status
	lack := unreached(app, view)
	if lack == "" {
		lack = leftOver(app, view)
	}
	if lack == "" {
		return ""
	}
	return fmt.Sprintf("%s has come to rest, but %s (status: %s)", o.Key, lack, cmp.Or(status.Message, string(status.Phase), "none"))
}

func unreached(app dataplane.App, view dataplane.View) string {
	status := &app.Rollout.Status
	phase, hash := v1alpha1.RolloutHealthy, status.CurrentPodHash
	if status.Abort {
		phase, hash = v1alpha1.RolloutDegraded, status.StableRS
	}
	wanted := func(p *dataplane.Pod) bool {
		return app.Controls(p) && p.Hash() == hash && (status.Abort || p.Image == app.Image())
	}
	switch {
	case app.Rollout.Spec.WorkloadRef != nil && status.StableRS == "" && app.Replicas() == 0:
		return "" // no pods cannot take over from a workload
	case status.Phase != phase:
		return fmt.Sprintf("it is %s and not %s", cmp.Or(status.Phase, "without a phase"), phase)
	case hash == "":
		return "" // an aborted first deploy has nowhere to return to
	case dataplane.Count(view.Pods, wanted) != app.Replicas():
		return fmt.Sprintf("revision %s has %d ready pods and not %d", hash, dataplane.Count(view.Pods, wanted), app.Replicas())
	case !app.Routed() || app.Replicas() == 0:
		return ""
	}
	for _, router := range app.Routers(view.Routing) {
		for _, route := range view.Routing.Part(dataplane.PartID{Key: router}).Router.Routes {
			if !app.Steers(route) {
				continue
			}
			legs := view.Follow(route).Legs
			foreign := 0.0
			legs = slices.DeleteFunc(legs, func(leg dataplane.Leg) bool {
				if !app.IsLane(leg.Lane) {
					foreign += leg.Percent
				}
				return !app.IsLane(leg.Lane)
			})
			if share := legs.Share(wanted); math.Abs(share+foreign-100) > rounding {
				return fmt.Sprintf("revision %s gets %.3g%% of %s", hash, share, router)
			}
		}
	}
	return ""
}

// leftOver finds pods and routes that an update should have taken away.
func leftOver(app dataplane.App, view dataplane.View) string {
	status, keepAborted := &app.Rollout.Status, app.Canary.AbortScaleDownDelaySeconds
	if status.StableRS == "" {
		return ""
	}
	for _, pod := range view.Pods {
		kept := pod.Hash() == status.CurrentPodHash && keepAborted != nil && *keepAborted == 0
		if (app.Controls(pod) || app.Tries(pod)) && pod.Hash() != status.StableRS && !kept {
			return fmt.Sprintf("%s still has pods", pod.Set.Key)
		}
		if ref := app.Rollout.Spec.WorkloadRef; ref != nil && pod.Owner == app.Workload && !status.Abort &&
			(ref.ScaleDown == v1alpha1.ScaleDownOnSuccess || ref.ScaleDown == v1alpha1.ScaleDownProgressively) {
			return fmt.Sprintf("%s still has pods", pod.Owner.Key)
		}
	}
	for _, router := range app.Routers(view.Routing) {
		for _, route := range view.Routing.Part(dataplane.PartID{Key: router}).Router.Routes {
			if slices.Contains(app.Canary.TrafficRouting.ManagedRoutes, v1alpha1.ManagedRoute{Name: route.Name}) {
				return fmt.Sprintf("%s still has the route %q", router, route.Name)
			}
			for _, d := range route.Destinations {
				if app.Steers(route) && (ownership{apps: []dataplane.App{app}}).isArm(d.Lane) && view.Routing.Defines(d.Lane) == nil {
					return fmt.Sprintf("%s still names %s", router, d.Lane)
				}
			}
		}
	}
	return ""
}
