package traffic

import (
	"slices"
	"strings"
)

// shiftManaged adds to a split the change of managed routes that is safe now,
// and returns its reason, or "" if there is none to give.
func (p *planner) shiftManaged(r *router, split *Split) string {
	i := r.lanes[r.canary]
	var wanted []ManagedRoute
	if p.canaryRuns() && len(p.want.Routes) > 0 {
		if p.serves(i) && p.selects[i] == p.canary {
			wanted = p.want.Routes
		} else {
			p.plan.Routed = false
		}
	}
	missing, surplus := r.writer.CompareManaged(wanted)
	switch {
	case !missing && !surplus:
		// A mirror route has its own copy of the weights.
		if split.Weights != nil && slices.ContainsFunc(wanted, func(route ManagedRoute) bool { return route.Mirror }) {
			split.SetManaged, split.Managed = true, wanted
		}
		return ""
	case surplus && !p.mayLeave(i, false, r, split):
		return ""
	}
	p.plan.Routed = false
	if missing && (r.Rejected != "" || p.available(p.canary) == 0 || !p.try(move{route: &routeChange{to: oneLeg(i)}}, p.lanes[i].action("opening a route to "+p.lanes[i].ID.String()))) {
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

// mayMoveStrays is mayLeave for the users of each [Route.Stray].
func (p *planner) mayMoveStrays(r *router, split *Split) bool {
	return !slices.ContainsFunc(r.Routes, func(route Route) bool {
		return route.Stray && !p.mayLeave(flow{r, &route, route.Weights}.heaviest(), true, r, split)
	})
}

// mayLeave reports whether the requests of a managed route to a lane may go by a split's weights.
func (p *planner) mayLeave(lane int, anyShare bool, r *router, split *Split) bool {
	l := &p.lanes[lane]
	for j := range r.Routes {
		f, from := flow{r, &r.Routes[j], r.Routes[j].Weights}, oneLeg(lane)
		if split.Weights != nil && split.Weights[j] != nil {
			f.weights = split.Weights[j]
		}
		// Weights that change have been admitted for all the traffic.
		if anyShare && slices.Equal(f.split().legs, flow{r, f.route, f.route.Weights}.split().legs) {
			from = fewRequestsTo(lane)
		}
		if f.route.Kind == Steered && !p.admits(move{route: &routeChange{from, f.split()}, mayExpose: true, retreat: p.want.Aborted}, l.action("closing a managed route to "+l.ID.String())) {
			// Like the rest of a dead stable's traffic, its requests hold no step.
			p.plan.Routed = p.plan.Routed && p.loses(f)
			return false
		}
	}
	return true
}
