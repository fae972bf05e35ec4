package traffic

import (
	"cmp"
	"slices"
	"sort"
	"strings"
)

// shiftRouter plans the changes of weights and managed routes that are safe.
func (p *planner) shiftRouter(r *router) {
	if r.stable == nothing || r.canary == nothing {
		return
	}
	split := Split{Repair: p.want.Repair, Retreat: p.want.Aborted && !p.detours()}
	var reasons []string
	var last *Route
	var weights []int64
	for j := range r.Routes {
		route := &r.Routes[j]
		if route.Kind != Steered {
			continue
		}
		if last == nil || !route.equal(last) {
			last, weights = route, p.shiftRoute(r, route)
		}
		if weights == nil {
			continue
		}
		if split.Weights == nil {
			split.Weights = make([][]int64, len(r.Routes))
			reasons = append(reasons, p.describe(flow{p.live, r, route, weights}))
		}
		split.Weights[j] = weights
	}
	if reason := p.shiftManaged(r, &split); reason != "" {
		reasons = append(reasons, reason)
	}
	if reasons == nil && r.NeedsUpkeep && !p.partial && !p.want.Aborted {
		reasons, split.Repair = []string{"bring the routes' settings up to date"}, false
	}
	if reasons == nil {
		return
	}
	if split.Weights == nil {
		split.Weights = make([][]int64, len(r.Routes))
	}
	split.Reason = strings.Join(reasons, "; ")
	p.moving = true
	p.plan.Changes.Writes = append(p.plan.Changes.Writes, r.writer.Write(split)...)
}

func (route *Route) equal(other *Route) bool {
	return route.Kind == other.Kind && route.Leaving == other.Leaving && route.Foreign == other.Foreign && route.Reserved == other.Reserved &&
		route.Sticky == other.Sticky && route.MaxLanes == other.MaxLanes && slices.Equal(route.Weights, other.Weights)
}

// shiftRoute returns a route's next weights, or nil if they stay.
func (p *planner) shiftRoute(r *router, route *Route) []int64 {
	s := shift{planner: p, live: flow{p.live, r, route, route.Weights}}
	start := s.rescaled()
	s.next = slices.Clone(start)
	// Lower first: what one lane gives back, another may take.
	for k, i := range r.lanes {
		if k == r.stable {
			continue
		}
		asked := s.asked(k)
		// With no pods owed, no traffic waits to be moved.
		if max(0, start[k]) != asked && (p.want.Replicas > 0 || p.serves(i)) {
			p.plan.Routed = false
		}
		if !p.serves(i) {
			asked = 0
		}
		if s.next[k] > asked {
			s.lower(k, asked)
		}
	}
	for k, i := range r.lanes {
		if k != r.stable && p.serves(i) && max(0, s.next[k]) < s.asked(k) && !p.partial {
			s.raise(k, s.asked(k))
		}
		s.name(k)
	}
	// Rescaling alone is worth a write only if it has given stable a first weight.
	blank := sum(route.Weights) == 0 && sum(start) > 0 || route.Weights[r.stable] == Unnamed && s.next[r.stable] != Unnamed
	if slices.Equal(s.next, start) && !blank {
		return nil
	}
	return s.next
}

// shift is the work on one steered route.
type shift struct {
	*planner
	live flow
	next []int64
}

// rescaled returns the live weights in the unit that they will be written in.
func (s *shift) rescaled() []int64 {
	route, r := s.live.route, s.live.router
	have, total := sum(route.Weights), r.unit(route, s.want.Total)
	if have == total {
		return route.Weights
	}
	weights := slices.Clone(route.Weights)
	weights[r.stable] = 0
	for k, weight := range weights {
		if weight > 0 {
			weights[k] = max(1, weight*total/have)
		}
	}
	if weights[r.stable] = max(0, total-sum(weights)); weights[r.stable] == 0 && r.TargetGroups {
		weights[r.stable] = min(0, route.Weights[r.stable]) // naming it is a move of its own
	}
	return weights
}

// asked returns the weight that the want gives a lane in this route. It rounds
// down, but to 0 only if a weight of 1 would be too much.
func (s *shift) asked(k int) int64 {
	if s.live.route.Leaving && (s.live.route.Weights[k] <= 0 || s.stableTakesAll() && s.stableServes(s.live.router)) {
		return 0
	}
	_, weight := s.owner(&s.lanes[s.live.router.lanes[k]])
	ours, total := sum(s.next), int64(s.want.Total)
	whole := ours + s.live.route.Reserved
	asked := int64(weight) * whole / total
	if asked == 0 && int64(weight)*(whole+s.live.route.Foreign) >= total {
		asked = 1
	}
	return max(0, min(asked, ours))
}

// moved returns the next weights with one lane set, at the stable lane's cost.
func (s *shift) moved(k int, weight int64) flow {
	f := s.live
	f.weights = slices.Clone(s.next)
	f.weights[f.router.stable] = max(0, s.next[f.router.stable]) + max(0, s.next[k]) - weight
	f.weights[k] = weight
	return f
}

// approach moves a lane toward a weight for as far as is safe, and returns
// what is wrong with going all the way.
func (s *shift) approach(k int, weight int64, inParts bool) harm {
	before := s.live
	before.weights = s.next
	h := s.judge(before, s.moved(k, weight))
	if h.kind != harmless {
		from, direction := max(0, s.next[k]), int64(1)
		if weight < from {
			direction = -1
		}
		safe := sort.Search(int((weight-from)*direction), func(n int) bool {
			return s.judge(before, s.moved(k, from+direction*int64(n+1))).kind != harmless
		})
		if !inParts || safe == 0 {
			return h
		}
		weight = from + direction*int64(safe)
	}
	s.next = s.moved(k, weight).weights
	return h
}

// lower gives traffic back to the stable lane, in the parts that are covered.
func (s *shift) lower(k int, weight int64) {
	r := s.live.router
	from, to := r.lanes[k], r.lanes[r.stable]
	what := "moving traffic from " + s.lanes[from].ID.String() + " to " + s.lanes[to].ID.String()
	if s.live.selects[from] == s.stable {
		what = "handing the traffic of " + s.revisions[s.stable].Name + " over to " + s.lanes[to].ID.String()
	}
	owner, _ := s.owner(&s.lanes[from])
	// Between two dead lanes traffic moves only to free one for a new revision.
	frees := owner != nothing && s.live.selects[from] != owner && s.live.behind(from) == 0 && !s.lanes[from].Missing
	at := s.receivesAt(to, s.live.behind(from) == 0)
	if frees && s.live.behind(to) == 0 {
		at = later(at, s.lanes[from].seenAt) // some proxies may still find pods there
	}
	// A detour needs the canary lane idle, and no revision's share changes by that.
	clearsDetour := s.detours() && s.live.selects[from] == s.live.selects[to]
	switch {
	case s.live.selects[to] != s.stablePin() && s.live.selects[to] != s.stable && !clearsDetour, s.lanes[to].unregistered:
		// The stable lane's own wait says why.
	case s.live.behind(to) == 0 && s.want.Replicas > 0 && !frees:
		s.hold(what, cmp.Or(s.whyMissed(&s.lanes[to], s.stable), s.revisions[s.stable].Name+" has no ready pod; continues when one is ready"))
	case s.settled(at, what):
		if h := s.approach(k, weight, true); h.kind != harmless {
			s.hold(what, s.explain(h))
		}
	}
}

// raise takes traffic from the stable lane.
func (s *shift) raise(k int, weight int64) {
	r := s.live.router
	l := &s.lanes[r.lanes[k]]
	owner := s.live.selects[r.lanes[k]]
	inParts := s.want.RaiseInParts && l.Role == Canary
	if s.detours() {
		weight = min(weight, max(0, s.next[k])+max(0, s.next[r.stable])) // an arm's share has to wait for the stable lane
	}
	spare := max(0, s.next[r.stable]) - (weight - max(0, s.next[k]))
	lacksPods := !inParts && s.available(owner) < s.attainable(owner)
	if spare < 0 || l.unregistered || lacksPods {
		return // the wait of another lane, or for the pods, says why
	}
	at := s.receivesAt(r.lanes[k], false)
	if spare > 0 {
		at = later(at, s.lanes[r.lanes[r.stable]].settleAt)
	}
	if what := "moving traffic to " + l.ID.String(); s.settled(at, what) {
		if h := s.approach(k, weight, inParts); h.kind != harmless {
			s.hold(what, s.explain(h))
		}
	}
}

// name adds a target group at weight 0, so that its pods can register, and
// drops an arm that has lost its weight.
func (s *shift) name(k int) {
	r := s.live.router
	l := &s.lanes[r.lanes[k]]
	owner, _ := s.owner(l)
	// A target group without its Service stops every change to the load balancer.
	leaving := l.isArm() && owner == nothing || l.Missing && (l.isArm() || r.TargetGroups && k != r.stable)
	switch {
	case s.dropSticky(k):
	case s.next[k] == Unnamed && r.TargetGroups && !leaving:
		if s.hasRoomFor(l) {
			s.next[k] = 0
		}
	case s.next[k] != 0 || !leaving:
	case !r.TargetGroups || l.Missing:
		s.next[k] = Unnamed
	case s.live.weights[k] == 0 && s.settled(s.routesSettleAt, "dropping "+l.ID.String()):
		// Dropping the name deletes the target group, requests in flight or not.
		s.next[k] = Unnamed
	}
}

// hasRoomFor reports whether the route may name one more lane. Arms leave room
// for the stable and the canary lane.
func (s *shift) hasRoomFor(l *lane) bool {
	taken := 0
	for k, i := range s.live.router.lanes {
		if s.next[k] != Unnamed || l.isArm() && !s.lanes[i].isArm() {
			taken++
		}
	}
	if most := s.live.route.MaxLanes; most > 0 && taken >= most {
		s.hold("naming "+l.ID.String(), "the route names as many destinations as it may; continues when another has been dropped")
		return false
	}
	return true
}

// describe words a change of weights.
func (p *planner) describe(next flow) string {
	live := next
	live.weights = next.route.Weights
	var parts []string
	shifted := false
	for k, i := range next.router.lanes {
		if next.weights[k] > 0 || live.weights[k] > 0 {
			parts = append(parts, p.lanes[i].ID.String()+" "+percent(next.part(k)))
		}
		shifted = shifted || next.part(k) != live.part(k)
	}
	for k, i := range next.router.lanes {
		if !shifted && next.route.Sticky && next.weights[k] == Unnamed && live.weights[k] != Unnamed {
			return "drop " + p.lanes[i].ID.String() + ", so that its sticky clients follow the weights"
		}
	}
	if !shifted {
		return "name only the lanes in use, moving no traffic"
	}
	if r := next.router; p.canary == nothing && p.live.selects[r.lanes[r.canary]] == p.stable && live.weights[r.canary] > 0 {
		parts[len(parts)-1] += ": both select " + p.revisions[p.stable].Name
	}
	return "shift to " + strings.Join(parts, ", ")
}
