package traffic

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

func (p *planner) shiftTowardWant() {
	p.shiftRouters(Split{Repair: p.want.Repair, Retreat: p.want.Aborted && !p.detours()}, (*shift).approachWant)
}

// shiftRouters changes no route in a plan that has moved a lane.
func (p *planner) shiftRouters(blank Split, propose func(*shift)) {
	if p.moving {
		return
	}
	for i := range p.routers {
		p.shiftRouter(&p.routers[i], blank, propose)
	}
}

// shiftRouter fills a split with the changes of weights and managed routes that are safe.
func (p *planner) shiftRouter(r *router, split Split, propose func(*shift)) {
	if r.stable == nothing || r.canary == nothing || p.awaitsOrphans(r) {
		return
	}
	var reasons []string
	var last *Route
	var weights []int64
	for j := range r.Routes {
		route := &r.Routes[j]
		if route.Kind != Steered {
			continue
		}
		if last == nil || !route.equal(last) {
			last, weights = route, p.shiftRoute(r, route, propose)
		}
		if weights == nil {
			continue
		}
		if split.Weights == nil {
			split.Weights = make([][]int64, len(r.Routes))
			reasons = append(reasons, p.describe(flow{r, route, weights}))
		}
		split.Weights[j] = weights
	}
	if reason := p.shiftManaged(r, &split); reason != "" {
		reasons = append(reasons, reason)
	}
	if reasons == nil && r.NeedsUpkeep && p.unread == "" && !p.want.Aborted {
		reasons, split.Repair = []string{"bring the routes' settings up to date"}, false
	}
	if reasons == nil || !p.mayMoveStrays(r, &split) {
		return
	}
	if split.Weights == nil {
		split.Weights = make([][]int64, len(r.Routes))
	}
	split.Reason = strings.Join(reasons, "; ")
	p.moving = true
	p.plan.Changes.Writes = append(p.plan.Changes.Writes, r.writer.Write(split)...)
	// A sync may put a dropped target group back before a plan sees it gone, so the record has to tell.
	for _, weights := range split.Weights {
		for k, weight := range weights {
			if l := &p.lanes[r.lanes[k]]; l.targetGroup && weight == Unnamed {
				l.named = false
			}
		}
	}
}

// awaitsOrphans reports whether a router has to keep sending to an arm whose pods are not in the
// picture. As orphans of a deleted rollout, they may serve until the lanes that could take over have settled.
func (p *planner) awaitsOrphans(r *router) bool {
	isOrphan := func(i int) bool { return p.lanes[i].Role.IsArm() && p.lanes[i].carries() && p.selects[i] == nothing }
	settled := func(l *lane) bool {
		return p.settled(p.settledAt(&l.history, p.lagOf(l)), l.action("moving traffic to "+l.ID.String()))
	}
	stable, canary := r.lanes[r.stable], r.lanes[r.canary]
	waits := p.handsBack() && slices.ContainsFunc(r.lanes, isOrphan) && (!settled(&p.lanes[stable]) || p.behind(stable) == 0 && !settled(&p.lanes[canary]))
	p.plan.Routed = p.plan.Routed && !waits
	return waits
}

func (route *Route) equal(other *Route) bool {
	return route.Kind == other.Kind && route.Leaving == other.Leaving && route.Foreign == other.Foreign && route.Reserved == other.Reserved &&
		route.Sticky == other.Sticky && route.MaxLanes == other.MaxLanes && slices.Equal(route.Weights, other.Weights)
}

// shiftRoute returns a route's next weights, or nil if they stay.
func (p *planner) shiftRoute(r *router, route *Route, propose func(*shift)) []int64 {
	s := shift{planner: p, live: flow{r, route, route.Weights}}
	s.start = s.rescaled()
	s.next = slices.Clone(s.start)
	propose(&s)
	// Rescaling alone is worth a write only if it has given stable a first weight.
	blank := sum(route.Weights) == 0 && sum(s.start) > 0 || route.Weights[r.stable] == Unnamed && s.next[r.stable] != Unnamed
	if slices.Equal(s.next, s.start) && !blank {
		return nil
	}
	return s.next
}

// shift is the work on one steered route.
type shift struct {
	*planner
	live flow
	// start has the live weights in the unit of next.
	start, next []int64
}

func (s *shift) approachWant() {
	r, start := s.live.router, s.start
	// Lower first: what one lane gives back, another may take.
	for k, i := range r.lanes {
		if k == r.stable {
			continue
		}
		asked := s.asked(k)
		// With no pods owed, no traffic waits to be moved.
		if max(0, start[k]) != asked && (s.want.Replicas > 0 || s.serves(i)) {
			s.plan.Routed = false
		}
		if asked = s.bearable(k, asked); s.next[k] > asked {
			s.lower(k, asked)
		}
	}
	for k, i := range r.lanes {
		if k != r.stable && r.Rejected == "" && s.serves(i) && max(0, s.next[k]) < s.asked(k) && s.next[k] == start[k] {
			s.raise(k, s.asked(k))
		}
		s.name(k)
	}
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
	if s.live.route.Leaving && (s.live.route.Weights[k] <= 0 || s.stableTakesAll() && s.selects[s.live.router.lanes[s.live.router.stable]] == s.stable) {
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

// bearable returns how much of some weight a lane can keep: none if it does not serve,
// and only what its pods cover once it has lost far too many.
func (s *shift) bearable(k int, weight int64) int64 {
	i := s.live.router.lanes[k]
	if !s.serves(i) {
		return 0
	}
	whole := s.with(s.next).whole()
	if owner := s.selects[i]; owner == s.canary && s.stableTakesAll() && s.isFarShort(owner, float64(min(weight, s.next[k]))/float64(whole)) {
		return min(weight, whole*int64(s.behind(i))/int64(s.want.Replicas))
	}
	return weight
}

func (s *shift) with(weights []int64) flow { return flow{s.live.router, s.live.route, weights} }

// moved returns the next weights with one lane set, at the stable lane's cost.
func (s *shift) moved(k int, weight int64) []int64 {
	weights, stable := slices.Clone(s.next), s.live.router.stable
	weights[stable], weights[k] = max(0, s.next[stable])+max(0, s.next[k])-weight, weight
	return weights
}

// approach moves a lane to a weight or, in parts, as far toward it as is admitted.
func (s *shift) approach(k int, weight int64, inParts bool, what action) {
	from, direction := max(0, s.next[k]), int64(cmp.Compare(weight, max(0, s.next[k])))
	// Traffic that has only stable's pods already is in no hurry.
	others := s.world.lanes[s.live.router.lanes[k]].live() &^ s.revisions[s.stable].groups
	retreat := s.want.Aborted && direction < 0 && others.readyIn(s.world.groups) > 0
	part := func(n int64) move {
		return move{route: &routeChange{s.with(s.next).split(), s.with(s.moved(k, from+direction*n)).split()}, retreat: retreat}
	}
	n := (weight - from) * direction
	if inParts {
		n = s.admitsPart(n, part, what)
	}
	if n > 0 && s.try(part(n), what) {
		s.next = s.moved(k, from+direction*n)
	}
}

// lower gives traffic back to the stable lane.
func (s *shift) lower(k int, weight int64) {
	r := s.live.router
	from, to := r.lanes[k], r.lanes[r.stable]
	what := s.lanes[to].action("moving traffic from " + s.lanes[from].ID.String() + " to " + s.lanes[to].ID.String())
	if s.selects[from] == s.stable {
		what.doing = "handing the traffic of " + s.revisions[s.stable].Name + " over to " + s.lanes[to].ID.String()
	}
	owner, _ := s.owner(&s.lanes[from])
	// Between two dead lanes traffic moves only to free one for a new revision.
	frees := owner != nothing && s.selects[from] != owner && s.behind(from) == 0
	switch selected := s.selects[to]; {
	case selected != s.stable && selected != s.stablePin() && !s.detours() && (s.behind(from) > 0 || s.behind(to) == 0 && selected != everything), s.lanes[to].unregistered:
		// The stable lane's own wait says why.
	case s.behind(to) == 0 && s.want.Replicas > 0 && !frees:
		s.hold(what, cmp.Or(s.whyMissed(&s.lanes[to], s.stable), s.revisions[s.stable].Name+" has no ready pod; continues when one is ready"))
	default:
		s.approach(k, weight, true, what)
	}
}

// raise takes traffic from the stable lane. A step's share moves whole, with all its
// pods, unless stable is in no state to wait for those.
func (s *shift) raise(k int, weight int64) {
	r := s.live.router
	l, owner := &s.lanes[r.lanes[k]], s.selects[r.lanes[k]]
	stableLacks := s.behind(r.lanes[r.stable]) == 0 || s.revisions[s.stable].Origin == Own && s.selects[r.lanes[r.stable]] == s.stable && s.isFarShort(s.stable, s.with(s.next).part(r.stable))
	inParts := l.Role == Canary && (s.raisesInParts() || stableLacks)
	if s.detours() {
		weight = min(weight, max(0, s.next[k])+max(0, s.next[r.stable])) // an arm's share has to wait for the stable lane
	}
	spare := max(0, s.next[r.stable]) - (weight - max(0, s.next[k]))
	// The rule would let it relieve stable by being far short itself, which a cure would undo.
	borne := largest(weight, func(n int64) bool {
		return stableLacks || s.detours() || !s.isFarShort(owner, float64(n)/float64(s.with(s.next).whole()))
	})
	hasPods := s.available(owner) >= s.attainable(owner) && borne == weight
	if inParts {
		weight = max(borne, s.next[k])
	}
	// The wait of another lane, or for the pods, says why not.
	if spare >= 0 && !l.unregistered && (inParts || hasPods) {
		s.approach(k, weight, inParts, l.action("moving traffic to "+l.ID.String()))
	}
}

// name adds a target group at weight 0, so that its pods can register, and
// drops an arm that has lost its weight, or an idle lane for which there is no room.
func (s *shift) name(k int) {
	r := s.live.router
	l := &s.lanes[r.lanes[k]]
	owner, _ := s.owner(l)
	// A target group without its Service stops every change to the load balancer.
	leaving := l.Role.IsArm() && owner == nothing || l.Missing && (l.Role.IsArm() || r.TargetGroups && !r.KeepsLanes && k != r.stable) || k != r.stable && r.TargetGroups && s.spareNames(false) < 0
	switch {
	case s.dropSticky(k):
	case s.next[k] == Unnamed && r.TargetGroups && !leaving && !l.Missing:
		if s.spareNames(l.Role.IsArm()) > 0 {
			s.next[k] = 0
		} else if owner != nothing || k == r.stable {
			s.hold(l.action("naming "+l.ID.String()), "the route names as many destinations as it may; continues when another has been dropped")
		}
	case s.next[k] != 0 || !leaving:
	case !r.TargetGroups || l.Missing:
		s.next[k] = Unnamed
	case s.live.weights[k] == 0 && s.settled(s.routesSettleAt(), l.action("dropping "+l.ID.String())):
		// Dropping the name deletes the target group, requests in flight or not.
		s.next[k] = Unnamed
	}
}

// spareNames returns how many more lanes the route may name. An arm leaves room for the stable
// and the canary lane.
func (s *shift) spareNames(arm bool) int {
	room := cmp.Or(s.live.route.MaxLanes, math.MaxInt)
	for k, i := range s.live.router.lanes {
		if s.next[k] != Unnamed || arm && !s.lanes[i].Role.IsArm() {
			room--
		}
	}
	return room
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
	if r := next.router; p.canary == nothing && p.selects[r.lanes[r.canary]] == p.stable && p.reaches(r.lanes[r.stable], p.stable) && live.weights[r.canary] > 0 {
		parts[len(parts)-1] += ": both select " + p.revisions[p.stable].Name
	}
	return "shift to " + strings.Join(parts, ", ")
}
