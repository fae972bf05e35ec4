package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Unfinished judges the i-th Rollout when it has come to rest with no pause left
// to promote: it must have reached what was asked or, if pods are sick for good,
// serve as best it can. It returns "" if so.
func (j *Judge) Unfinished(w object.World, i int, sick bool) string {
	app, view, s := j.App(w, i), dataplane.ViewOf(w), &j.subjects[i]
	status := &app.Rollout.Status
	var lack string
	switch {
	case sick:
		lack = s.unsafe(app, view)
	case app.Replicas() == 0 && workloadReplicas(app) > 0 && s.stableIsGone(w, app):
		lack = notHandedBack(app, view) // as in an adoption, no pods cannot take over
	case status.Abort && s.stableIsGone(w, app):
		lack = cmp.Or(s.unsafe(app, view), tooFewLeft(app, view))
	default:
		lack = cmp.Or(notHandedBack(app, view), unreached(app, view), leftOver(app, view), s.unapplied(w, app))
	}
	if lack == "" {
		return ""
	}
	return fmt.Sprintf("%s has come to rest, but %s (status: %s)", app.Key, lack, cmp.Or(status.Message, string(status.Phase), "none"))
}

// unsafe finds fault with a Rollout that cannot reach what was asked.
func (h *history) unsafe(app dataplane.App, view dataplane.View) string {
	current := dataplane.Count(view.Pods, func(p *dataplane.Pod) bool { return app.Controls(p) && p.Hash() == h.revision })
	if app.Rollout.Status.Phase == v1alpha1.RolloutHealthy && current < app.Replicas() {
		return fmt.Sprintf("it is Healthy with %d of %d ready pods", current, app.Replicas())
	}
	if dead, stable := h.unanswered(view, app), h.stablePods(app, view.Pods); len(dead) > 0 && stable > 0 {
		return fmt.Sprintf("requests to %s go unanswered while stable has %d ready pods", dead[0].Lane, stable)
	}
	return ""
}

// tooFewLeft judges an abort that has no stable revision to return to. A
// workload may be short by the slack, as stable may when it takes an abort.
func tooFewLeft(app dataplane.App, view dataplane.View) string {
	needed := app.Replicas()
	if workloadReplicas(app) > 0 {
		needed -= slack(app)
	}
	if n := dataplane.Count(view.Pods, app.Has); n < needed {
		return fmt.Sprintf("the stable ReplicaSet is gone, and what remains has %d ready pods and not %d", n, app.Replicas())
	}
	return ""
}

// notHandedBack finds lanes that a Rollout with no replicas keeps from its workload.
func notHandedBack(app dataplane.App, view dataplane.View) string {
	if lane, kept := keptFromWorkload(app, view); kept && app.Replicas() == 0 {
		return fmt.Sprintf("it has no replicas, and %s does not reach the pods of %s", lane, app.Workload.Key)
	}
	return ""
}

// keptFromWorkload finds a lane whose requests go unanswered although the workload has pods.
func keptFromWorkload(app dataplane.App, view dataplane.View) (lane dataplane.Lane, kept bool) {
	if !slices.ContainsFunc(view.Pods, func(p *dataplane.Pod) bool { return ofWorkload(app, p) }) {
		return lane, false
	}
	for route := range routesOf(app, view.Routing) {
		for _, leg := range view.Follow(route).Legs {
			if app.Steers(route) && app.IsLane(leg.Lane) && !leg.Answered {
				return leg.Lane, true
			}
		}
	}
	return lane, false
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
		for _, route := range view.Routing.Routes(router) {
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
		if ref := app.Rollout.Spec.WorkloadRef; ref != nil && pod.Owner == app.Workload && !status.Abort && app.Replicas() > 0 &&
			(ref.ScaleDown == v1alpha1.ScaleDownOnSuccess || ref.ScaleDown == v1alpha1.ScaleDownProgressively) {
			return fmt.Sprintf("%s still has pods", pod.Owner.Key)
		}
	}
	for _, router := range app.Routers(view.Routing) {
		for _, route := range view.Routing.Routes(router) {
			if app.Manages(route) {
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
