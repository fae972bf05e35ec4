package judge

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// These are harms that the API server lets through, and no count of pods shows.

// stopsLoadBalancer finds a write that gives a router a rule which AWS, or its gateway, refuses.
func stopsLoadBalancer(w Write) string {
	if why := dataplane.RefusedByAWS(w.After, w.After.Get(w.Target)); why != "" && dataplane.RefusedByAWS(w.Before, w.Before.Get(w.Target)) == "" {
		return fmt.Sprintf("AWS refuses %s: %s", w.Target, why)
	}
	if why := dataplane.RefusedByGateway(w.After, w.After.Get(w.Target)); why != "" && dataplane.RefusedByGateway(w.Before, w.Before.Get(w.Target)) == "" {
		return fmt.Sprintf("the gateway fails %s: %s", w.Target, why)
	}
	return ""
}

// reachesOutside is G4 for what a write does beyond its object.
func reachesOutside(w Write) string {
	before, after := w.Before.Get(w.Target), w.After.Get(w.Target)
	if dataplane.GetsLoadBalancer(after) && !dataplane.GetsLoadBalancer(before) {
		return w.Target.String() + " gets a load balancer of its own"
	}
	for _, action := range slices.Sorted(maps.Keys(dataplane.Logins(w.Before, before))) {
		remains := after != nil && slices.ContainsFunc(dataplane.RouterOf(after).Routes, func(r *dataplane.Route) bool { return r.Name == action })
		if remains && dataplane.Logins(w.After, after)[action] == "" {
			return fmt.Sprintf("backend %q of %s loses its login", action, w.Target)
		}
	}
	if request := dataplane.Overtaken(w.After, before, after); request != nil {
		return fmt.Sprintf("%s can now take %s, which shares its gateway and host", w.Target, request)
	}
	return ""
}

// rewritten is G4 for the path with which requests reach their pods.
func (t *trial) rewritten(c *change) string {
	if t.Target.Kind != object.VirtualService {
		return ""
	}
	for i := range c.flows {
		if f := &c.flows[i]; f.request != nil && f.before.Route != nil && f.after.Route != nil {
			if was, is := c.before.Routing.Arrives(f.request), c.after.Routing.Arrives(f.request); was != is {
				return fmt.Sprintf("%s arrives as %s, and did as %s", f, is, was)
			}
		}
	}
	return ""
}

// awaitsRegistration reports whether pod counts or a selector move a Rollout's traffic,
// and a load balancer may have to register stable's pods before they get any.
func awaitsRegistration(w object.World, app dataplane.App) bool {
	return (!app.Routed() || app.BlueGreen != nil) && (slices.ContainsFunc(w.In(object.Service, app.Key.Namespace), dataplane.GetsLoadBalancer) ||
		slices.ContainsFunc(dataplane.TargetGroups(w), func(g dataplane.TargetGroup) bool { return g.Namespace == app.Key.Namespace }))
}
