package judge

import (
	"fmt"
	"math"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/dataplane"
)

// Sticky users do not follow the weights one by one. So they are judged together,
// as one more flow, and each for staying on one version.

// oneUser is the error, in percent, that whole users may cause.
const oneUser = 1

// crowd is the users who send one request, and the route that each takes.
type crowd struct {
	view   dataplane.View
	users  []*dataplane.Request
	routes []*dataplane.Route
	// anonymous is where the request ends without an identifier, and together with any.
	anonymous, together dataplane.Outcome
}

func crowdOf(view dataplane.View, users []*dataplane.Request, anonymous dataplane.Outcome) *crowd {
	c := &crowd{view: view, users: users, anonymous: anonymous, routes: make([]*dataplane.Route, len(users))}
	for i, user := range users {
		c.routes[i] = view.Routing.Route(user)
	}
	c.together = view.Together(c.routes)
	c.together.Route = anonymous.Route
	return c
}

// usersFlows returns the flows of the users who send another flow's request. Routes
// may still go by an earlier identifier, but only the one in force has to be sticky.
func (t *trial) usersFlows(c *change, anonymous flow) (flows []flow) {
	strategies := []*dataplane.Strategy{t.app.Strategy}
	for _, e := range t.earlier {
		if !slices.ContainsFunc(strategies, func(s *dataplane.Strategy) bool { return ptr.Equal(s.StickyBy, e.StickyBy) }) {
			strategies = append(strategies, e.Strategy)
		}
	}
	for _, strategy := range strategies {
		if users := strategy.Users(anonymous.request); users != nil {
			f, was, is := anonymous, crowdOf(c.before, users, anonymous.before), crowdOf(c.after, users, anonymous.after)
			f.before, f.after, f.stickyBy = was.together, is.together, *strategy.StickyBy
			if strategy == t.app.Strategy {
				f.was, f.is = was, is
			}
			flows = append(flows, f)
		}
	}
	return flows
}

// loose says how the users are not divided as the weights are, or returns "".
func (c *crowd) loose(app dataplane.App) string {
	ours := func(d dataplane.Destination) bool {
		return d.Percent > 0 && (app.IsLane(d.Lane) || slices.ContainsFunc(c.together.Legs, func(leg dataplane.Leg) bool {
			return leg.Lane == d.Lane && slices.ContainsFunc(leg.Pods, app.Tries)
		}))
	}
	for i, route := range c.routes {
		if route == nil || i > 0 && route == c.routes[i-1] {
			continue
		}
		if first := slices.IndexFunc(route.Destinations, ours); first >= 0 && slices.ContainsFunc(route.Destinations[first+1:], ours) {
			return fmt.Sprintf("%s is left to chance", c.users[i])
		}
	}
	for _, leg := range slices.Concat(c.anonymous.Legs, c.together.Legs) {
		if weight, users := laneShare(c.anonymous.Legs, leg.Lane), laneShare(c.together.Legs, leg.Lane); math.Abs(weight-users) >= oneUser {
			return fmt.Sprintf("%s has %.3g%% of the weight and %.3g%% of users like %s", leg.Lane, weight, users, c.users[0])
		}
	}
	return ""
}

func laneShare(legs dataplane.Legs, lane dataplane.Lane) (percent float64) {
	for _, leg := range legs {
		if leg.Lane == lane {
			percent += leg.Percent
		}
	}
	return percent
}

// flipsUsers is G3 for users who had one version each. They move in the same write
// as the weights, and leave the current revision only as its share falls.
func (t *trial) flipsUsers(f *flow) string {
	if f.was == nil || !t.isOurs(f.before.Route) || !t.isOurs(f.after.Route) || f.was.loose(t.app) != "" {
		return ""
	}
	if detail := f.is.loose(t.app); detail != "" {
		// A route that can no longer have buckets makes the Rollout invalid, and is still steered.
		// The buckets of a Rollout that is gone go with it, and one that is going takes up no other identifier.
		hadAnother := slices.ContainsFunc(t.earlier, func(e earlier) bool { return !ptr.Equal(e.StickyBy, t.app.StickyBy) })
		isTooLate := t.After.Get(t.app.Key) == nil || deleted(t.After, t.app) && hadAnother
		keepsWeights := slices.Equal(f.before.Route.Destinations, f.after.Route.Destinations)
		if invalidity(t.app.Rollout) != "" || isTooLate || keepsWeights {
			return ""
		}
		return "the weights have changed without their users: " + detail
	}
	current := func(p *dataplane.Pod) bool { return t.app.Controls(p) && p.Hash() == t.revision }
	anyVersion := func(p *dataplane.Pod) bool { return t.app.Has(p) || t.app.Tries(p) }
	if f.is.anonymous.Legs.Share(current) < f.was.anonymous.Legs.Share(current)-rounding {
		return ""
	}
	for i, user := range f.is.users {
		if i > 0 && f.was.routes[i] == f.was.routes[i-1] && f.is.routes[i] == f.is.routes[i-1] {
			continue
		}
		// Behind a lane that somebody has unpinned, a user had no one version to leave.
		was, is := f.was.view.Follow(f.was.routes[i]).Legs, f.is.view.Follow(f.is.routes[i]).Legs
		if was.Share(current) > was.Share(anyVersion)-rounding && !slices.ContainsFunc(was, t.isUnpinnedSomewhere) && is.Share(current) < was.Share(current)-rounding {
			return fmt.Sprintf("%s leaves revision %s, whose share does not fall", user, t.revision)
		}
	}
	return ""
}

// isUnpinnedSomewhere reports whether some proxy may still hold a leg's lane with no hash.
func (t *trial) isUnpinnedSomewhere(leg dataplane.Leg) bool {
	return slices.ContainsFunc(t.Stale(t.Now), func(old StalePart) bool { return old.Lane == leg.Lane && !pinned(old.Part) })
}

// rejoinsWeights reports whether users whom a sync had left behind go by the weights again.
// Those are judged by the requests that have no identifier.
func (t *trial) rejoinsWeights(f *flow) bool {
	return f.was != nil && f.was.loose(t.app) != "" && f.is.loose(t.app) == ""
}

// followsRelief reports whether they do so in the write that relieves some pods.
func (t *trial) followsRelief(f *flow) bool {
	return t.rejoinsWeights(f) && t.eases(&flow{before: f.was.anonymous, after: f.is.anonymous})
}

func (t *trial) isOurs(route *dataplane.Route) bool {
	return route != nil && (t.app.Steers(route) || t.app.Manages(route))
}

// looseUsers finds users who are left without one version while nothing else is wrong.
func (t *trial) looseUsers(view dataplane.View) string {
	if t.app.StickyBy == nil || t.aborted || invalidity(t.app.Rollout) != "" || len(t.unanswered(view, t.app)) > 0 ||
		!t.app.Canary.DynamicStableScale && t.stablePods(t.app, view.Pods) < t.app.Replicas() {
		return ""
	}
	for _, key := range t.app.Routers(view.Routing) {
		router := view.Routing.Part(dataplane.PartID{Key: key}).Router
		for i := 0; router != nil && i < len(router.Probes); i++ {
			users, anonymous := t.app.Users(router.Probes[i]), view.Send(router.Probes[i])
			if users == nil || !t.isOurs(anonymous.Route) {
				continue
			}
			if detail := crowdOf(view, users, anonymous).loose(t.app); detail != "" {
				return detail
			}
		}
	}
	return ""
}
