package judge

import (
	"fmt"
	"math"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// grown returns the ReplicaSet that the write scales up, if it does.
func (t *trial) grown() *object.Object {
	after := t.After.Get(t.Target)
	if replicasOf(after) > replicasOf(t.Before.Get(t.Target)) {
		return after
	}
	return nil
}

// tooManyPods is G3 without a router, where pods stand for traffic.
func (t *trial) tooManyPods() string {
	grown := t.grown()
	if t.app.Ever(routed) || grown == nil || !t.app.Owns(grown) {
		return ""
	}
	percent := t.allowed(grown)
	allowed := podsFor(percent, t.atLargestSize(t.app).Replicas())
	serving := dataplane.Serving(t.Before)
	all := dataplane.Count(serving, t.app.Has)
	own := dataplane.Count(serving, func(p *dataplane.Pod) bool { return p.Set != nil && p.Set.Key == grown.Key })
	if t.restarting() && (all == 1 || own == 1 && t.app.Canary.CanaryService != "") {
		allowed++ // a Service's only ready pod cannot be replaced without one more
	}
	standsIn := own == dataplane.Count(serving, t.couldServe) || slices.Contains(t.stoodIn, grown.Meta.Labels[v1alpha1.HashLabel])
	if percent >= 100 || replicasOf(grown) <= allowed || standsIn && t.stableIsGone(t.After, t.app) {
		return ""
	}
	return fmt.Sprintf("the steps allow %s %.3g%%, which is %d pods, and it gets %d", grown.Key, percent, allowed, replicasOf(grown))
}

// surge finds pods beyond a bound that the user wrote.
func (t *trial) surge() string {
	largest := t.atLargestSize(t.app)
	grown, canary, replicas := t.grown(), t.app.Canary, largest.Replicas()
	if grown == nil || !t.app.Owns(grown) {
		return ""
	}
	switch hash := grown.Meta.Labels[v1alpha1.HashLabel]; {
	// An abort gives stable its pods though the controller's Rollout may be out of date, or its status lost. On the way
	// back to a workload, stable may have to take the canary's traffic, which frees that target group.
	case replicas == 0 && (!t.aborts() && t.app.Rollout.Status.CurrentPodHash != "" && (workloadReplicas(t.app) == 0 || !t.app.SteersTargetGroups(t.Before)) || !t.isStable(t.app, hash)):
		return fmt.Sprintf("spec.replicas is 0, and %s is scaled up to %d", grown.Key, replicasOf(grown))
	case !t.app.Routed() || !canary.DynamicStableScale || canary.MaxSurge == nil || t.scaledByHand():
		return ""
	case t.isStable(t.app, hash), hash != t.revision && revisionOf(t.After, t.app, t.stable) == nil:
		return "" // stable, or what stands in for it
	}
	// No share can move without one pod to move it to.
	most, total := replicas+max(1, maxSurge(largest), t.keptForOtherRoutes()), 0
	floor := int(ptr.Deref(canary.MinPodsPerReplicaSet, 0))
	for _, rs := range t.After.In(object.ReplicaSet, t.app.Key.Namespace) {
		if !t.app.Owns(rs) || t.hasStandIn(rs, grown) {
			continue
		}
		total += replicasOf(rs)
		// A stable revision that is down to its minimum can make no more room.
		if rs.Meta.Labels[v1alpha1.HashLabel] == t.stable && replicasOf(rs) <= floor {
			most += max(0, replicasOf(rs)-1)
		}
	}
	share := t.weighted().Share(func(p *dataplane.Pod) bool { return p.Set != nil && p.Set.Key == grown.Key })
	needed := max(podsFor(share, replicas), floor)
	// An only pod needs a second to be replaced, also one that has no share.
	if t.restarting() {
		needed = max(needed, 1) + 1
	}
	if total <= most || replicasOf(grown) <= needed {
		return ""
	}
	return fmt.Sprintf("maxSurge allows %d pods in all, and there are %d once %s has %d", most, total, grown.Key, replicasOf(grown))
}

// hasStandIn reports whether a ReplicaSet is a dead stable in whose place a revision serves, other than grown.
func (t *trial) hasStandIn(rs, grown *object.Object) bool {
	standsIn := func(p *dataplane.Pod) bool { return p.Set != nil && p.Set.Key != grown.Key && t.app.Owns(p.Set) }
	return rs.Meta.Labels[v1alpha1.HashLabel] == t.stable && !hasReadyPods(rs) && t.weighted().Share(standsIn) > 0
}

// weighted returns where the weights send the requests, also while NGINX fails them all.
func (t *trial) weighted() dataplane.Legs {
	view := dataplane.ViewOf(t.Before)
	route := ptr.Deref(t.app.Traffic(view).Route, dataplane.Route{})
	route.Needs = dataplane.Lane{}
	return view.Follow(&route).Legs
}

// keptForOtherRoutes returns the pods that stable needs for a route which the spec does not list.
func (t *trial) keptForOtherRoutes() (pods int) {
	view, listed := dataplane.ViewOf(t.Before), t.app.AsListed()
	for _, app := range t.everNamed(t.Before, t.app) {
		for route := range routesOf(app, view.Routing) {
			if !listed.Steers(route) && app.Steers(route) {
				return t.app.Replicas() // a route that has left the spec gives everything back
			}
			if !listed.Steers(route) {
				pods = max(pods, podsFor(stableLeg(view, t.app, route).Percent, t.app.Replicas()))
			}
		}
	}
	return pods
}

func (t *trial) restarting() bool {
	return !t.app.Rollout.Spec.RestartAt.Equal(t.app.Rollout.Status.RestartedAt)
}

// podsFor returns the pods that a percentage stands for, rounded up.
func podsFor(percent float64, replicas int) int {
	return int(math.Ceil(percent*float64(replicas)/100 - rounding))
}
