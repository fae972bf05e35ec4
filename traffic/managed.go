package traffic

import (
	"slices"
	"strings"
	"time"
)

// shiftManaged adds to a split the change of managed routes that is safe now,
// and returns its reason, or "" if there is none to give.
func (p *planner) shiftManaged(r *router, split *Split) string {
	i := r.lanes[r.canary]
	var wanted []ManagedRoute
	if p.canaryRuns() && len(p.want.Routes) > 0 {
		if p.serves(i) && p.live.selects[i] == p.canary {
			wanted = p.want.Routes
		} else {
			p.plan.Routed = false
		}
	}
	missing, surplus := r.writer.CompareManaged(wanted)
	closing := ""
	if surplus {
		closing = "closing a managed route to " + p.lanes[i].ID.String()
	}
	// A lane that has just lost its pods still has them at some proxies.
	answers := p.live.behind(i) > 0 || p.now.Before(p.lanes[i].seenAt)
	switch {
	case !missing && !surplus:
		// A mirror route has its own copy of the weights.
		if split.Weights != nil && slices.ContainsFunc(wanted, func(route ManagedRoute) bool { return route.Mirror }) {
			split.SetManaged, split.Managed = true, wanted
		}
		return ""
	case surplus && answers && p.losesRequests(r, split):
		// Like the rest of a dead stable's traffic, this does not block steps.
		p.hold(closing, "its requests would reach no ready pod; continues when "+p.revisions[p.stable].Name+" has one")
		return ""
	}
	p.plan.Routed = false
	if surplus && p.live.behind(i) > 0 && !p.settled(p.closesAt(r), closing) {
		return ""
	}
	if missing && (p.partial || p.available(p.canary) == 0 || p.lanes[i].unregistered || !p.settled(p.receivesAt(i, false), "opening a route to "+p.lanes[i].ID.String())) {
		return ""
	}
	split.SetManaged, split.Managed = true, wanted
	if len(wanted) == 0 {
		return "close the managed routes"
	}
	if !missing {
		return "close a managed route"
	}
	names := make([]string, len(wanted))
	for j, route := range wanted {
		names[j] = route.Name
	}
	return "route " + strings.Join(names, ", ") + " to " + p.revisions[p.canary].Name
}

// closesAt returns when a managed route may close. Its requests then go to the
// lanes that have a share, as proxies know those. An abort waits only for stable's.
func (p *planner) closesAt(r *router) (at time.Time) {
	for _, i := range r.lanes {
		switch l := &p.lanes[i]; {
		case l.steered && isStable(l):
			at = later(at, p.receivesAt(i, false))
		case l.steered && !p.want.Aborted:
			at = later(at, l.settleAt)
		}
	}
	return at
}

// losesRequests reports whether, after a split, a steered route still sends
// some requests to no ready pod.
func (p *planner) losesRequests(r *router, split *Split) bool {
	for j := range r.Routes {
		f := flow{p.live, r, &r.Routes[j], r.Routes[j].Weights}
		if split.Weights != nil && split.Weights[j] != nil {
			f.weights = split.Weights[j]
		}
		if f.route.Kind == Steered && p.want.Replicas > 0 && f.lost() > epsilon {
			return true
		}
	}
	return false
}
