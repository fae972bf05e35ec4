package traffic

import (
	"cmp"
	"slices"
)

// This file puts a picture and a want in the rule's terms.

// model builds the live world. After the lanes comes one more, the pool: it stands
// for the Services that select every revision, which are not in the picture.
func (p *planner) model(podsRegister bool) {
	w := &p.world
	w.limits = limits{replicas: p.want.Replicas, demand: p.want.Replicas, slack: max(1, p.want.MaxUnavailable)}
	if w.unread = p.unread != ""; p.pooled {
		w.pool = p.want.Replicas - p.want.MaxUnavailable
	}
	p.podsRegister = podsRegister || slices.ContainsFunc(p.lanes, func(l lane) bool { return l.targetGroup })
	w.groups = make([]group, p.groups)
	for i := range p.revisions {
		p.modelPods(i)
	}
	p.pool, w.lanes = len(p.lanes), make([]selection, len(p.lanes)+1)
	for i := range p.lanes {
		l := &p.lanes[i]
		// A lane that the spec has misnamed may well be serving.
		if w.lanes[i] = (selection{labels: ^l.misses, listsPods: l.ID.Service != "", registers: l.targetGroup}); !l.Missing || l.unlisted && w.unread {
			w.lanes[i].pin = p.selectedBy(cmp.Or(l.Hash, unpinned))
		}
	}
	w.lanes[p.pool] = selection{pin: p.pooledGroups(), labels: everyGroup, registers: podsRegister}
	p.modelRoutes()
}

func (p *planner) modelPods(i int) {
	r := &p.revisions[i]
	g := group{origin: r.Origin, minReady: r.target.MinReady, allowed: r.allowed, earned: r.allowed}
	// A target group is switched by selecting every pod for a time, so also those that stay.
	if p.switched && p.podsRegister && (r.standby || r.Origin == Adopted && r.retiring.Hash == "") {
		g.allowed = 1
	}
	// Whole weights seldom fit whole pods, and with no room to surge into the
	// update would stop at the first that does not. The canary has the other pods.
	if p.keepsToSurge() && i == p.stable && p.canary != nothing {
		g.roundsDownTo = max(1, p.want.Replicas-p.available(p.canary))
	}
	if len(r.Parts) == 0 {
		g.ready, g.available = r.ready, p.available(i)
	}
	p.world.groups[i] = g
	left := r.ready
	for k, part := range r.Parts {
		g.ready, g.available, g.origin, g.minReady, g.replicas = min(part.Ready, left), min(part.Ready, left), Own, 0, r.target.MinReady
		p.world.groups[r.firstPart+k], left = g, left-g.ready
	}
}

// modelClaims says what the groups may keep or take beyond what they are allowed.
func (p *planner) modelClaims() {
	for i := range p.revisions {
		r, g := &p.revisions[i], &p.world.groups[i]
		switch {
		case r.target.Approved, r.retiring.Approved, r.Origin == Experimental && !p.want.Aborted:
			g.earned = 1
		// A step that lowers the weight is no reason to overload stable.
		case i == p.canary && !p.want.Aborted && !p.switched:
			g.earned = max(g.earned, float64(r.target.Reached)/float64(p.want.Total), p.pinnedShare(i))
		}
		// What a canary has earned is not taken from it for a stable that is dead.
		g.standsIn = p.detours() && p.behindStableLane(i) && (p.revisions[p.stable].ready > 0 || p.want.Canary.Reached == 0)
		g.freesLane = g.standsIn && i != p.canary && p.stableTakesAll()
	}
}

// pooledGroups leaves out the arms, unless they have the last pods of a rollout.
func (p *planner) pooledGroups() (own groupSet) {
	for i := range p.revisions {
		if r := &p.revisions[i]; r.Origin != Experimental {
			own |= r.groups
		}
	}
	if own.readyIn(p.world.groups) == 0 && p.want.Stable.Hash != "" {
		return everyGroup
	}
	return own
}

// modelRoutes adds each route that differs, and then the clients that no route shows.
func (p *planner) modelRoutes() {
	w := &p.world
	w.routes = make([]maybe[split], 0, 2+2*len(p.lanes))
	add := func(s split) {
		if len(s.legs) > 0 && w.indexOf(s) < 0 {
			w.routes = append(w.routes, maybe[split]{value: s})
		}
	}
	for f := range p.flows {
		if add(f.split()); f.route.Stray {
			// Nothing says how many users have stayed: all, or a few beside stable's.
			few := divided(f.router.lanes[max(0, f.router.stable)], f.heaviest(), 1, 100)
			w.routes = append(w.routes, maybe[split]{allTo(f.heaviest()), span{guess: true}}, maybe[split]{few, span{guess: true}})
		}
	}
	for i := range p.lanes {
		if l := &p.lanes[i]; l.routed && (l.managed || l.unmanaged || l.sticky) {
			add(oneLeg(i))
		}
	}
	if p.shown = len(w.routes); p.acceptsOutage() {
		return
	}
	legs := make([]leg, len(w.lanes))
	for i := range legs {
		if legs[i] = (leg{lane: i, weight: 1}); i == p.pool || p.mayHaveClients(i) {
			w.routes = append(w.routes, maybe[split]{value: split{legs: legs[i : i+1], direct: i != p.pool && p.lanes[i].routed}})
		}
	}
}

// mayHaveClients reports whether a lane keeps a ready pod whatever the routes say.
// One that the want leaves without pods does not.
func (p *planner) mayHaveClients(i int) bool {
	switch l := &p.lanes[i]; {
	case !l.routed:
		return l.unmanaged
	case isStable(l):
		return p.want.Stable.Pods > 0
	default:
		return l.Role == Canary && !l.Alternates && !l.targetGroup
	}
}

// acceptsOutage reports whether the want leaves no way to replace the last
// pod but to stop it first.
func (p *planner) acceptsOutage() bool {
	return p.pooled && p.want.MaxSurge != nil && *p.want.MaxSurge == 0 && p.want.MaxUnavailable >= p.want.Replicas
}

// withReady returns the groups once a revision has so many ready pods. Nothing says
// which of its parts lose pods, so all do.
func (p *planner) withReady(i int, ready int32) []group {
	r, groups := &p.revisions[i], slices.Clone(p.world.groups)
	for j := range groups {
		if g := &groups[j]; r.groups.has(j) && (j != i || len(r.Parts) == 0) {
			g.ready = max(0, g.ready+ready-r.ready)
			g.available = min(g.available, g.ready)
		}
	}
	// The pods of an earlier shrink may still be counted, and be any part's too.
	surplus := -ready
	for _, part := range r.Parts {
		surplus += part.Ready
	}
	for k, part := range r.Parts {
		if g := &groups[r.firstPart+k]; ready < r.ready {
			g.ready = max(0, min(g.ready, part.Ready-surplus))
			g.available = min(g.available, g.ready)
		}
	}
	return groups
}

// flow is one route of a router, with its weights or with others.
type flow struct {
	router  *router
	route   *Route
	weights []int64
}

// flows yields the live flow of each route, less those that repeat the last.
func (p *planner) flows(yield func(flow) bool) {
	for i := range p.routers {
		r := &p.routers[i]
		for j := range r.Routes {
			route := &r.Routes[j]
			if (j == 0 || !route.equal(&r.Routes[j-1])) && !yield(flow{r, route, route.Weights}) {
				return
			}
		}
	}
}

func (f flow) whole() int64 { return max(1, sum(f.weights)+f.route.Foreign+f.route.Reserved) }

func (f flow) part(column int) float64 {
	return float64(max(0, f.weights[column])) / float64(f.whole())
}

func (f flow) needsCover(column int) bool {
	return f.route.Kind == Steered || f.route.Kind == Fixed && column == f.router.stable
}

// split has the legs that need their cover.
func (f flow) split() split {
	s := split{legs: make([]leg, 0, len(f.weights)), whole: f.whole()}
	for k, weight := range f.weights {
		if needed := f.router.NeedsStable && k == f.router.stable; needed || weight > 0 && f.needsCover(k) {
			s.legs = append(s.legs, leg{f.router.lanes[k], max(0, weight), needed})
		}
	}
	return s
}

// heaviest returns the lane with the most weight.
func (f flow) heaviest() int { return f.router.lanes[slices.Index(f.weights, slices.Max(f.weights))] }

// behind returns the ready pods that a lane reaches.
func (p *planner) behind(lane int) int32 { return p.world.lanes[lane].live().readyIn(p.world.groups) }

// reaches reports whether a lane sends its requests to a revision, if that has pods.
func (p *planner) reaches(lane, revision int) bool {
	return p.world.lanes[lane].live()&p.revisions[revision].groups != 0
}

// misses reports whether a lane's other labels leave out a revision.
func (p *planner) misses(lane, revision int) bool {
	return revision >= 0 && p.lanes[lane].misses.has(revision)
}

// isMissed reports whether a lane is pinned to a revision that its other labels leave out.
func (p *planner) isMissed(revision int) bool {
	for i := range p.lanes {
		if p.selects[i] == revision && p.misses(i, revision) && p.lanes[i].steered {
			return true
		}
	}
	return false
}

// behindStableLane reports whether a stable lane is pinned to a revision.
func (p *planner) behindStableLane(revision int) bool {
	for i := range p.lanes {
		if isStable(&p.lanes[i]) && p.selects[i] == revision {
			return true
		}
	}
	return false
}

// ready returns all the ready pods.
func (p *planner) ready() int32 { return everyGroup.readyIn(p.world.groups) }

// available returns how many of a revision's ready pods count as cover.
func (p *planner) available(i int) int32 {
	return max(0, min(p.revisions[i].ready, p.revisions[i].Available))
}

// needs returns how many available pods a revision needs for a share.
func (p *planner) needs(i int, share float64) int32 {
	return p.world.groups[i].needs(p.want.Replicas, share)
}

// isFarShort reports whether a revision lacks more than the slack of the pods for a share.
func (p *planner) isFarShort(i int, share float64) bool {
	return p.revisions[i].ready+p.world.slack < p.world.groups[i].needs(p.world.demand, share)
}

// pinnedShare returns the most of any route that the lanes which name a revision have.
func (p *planner) pinnedShare(revision int) (highest float64) {
	for f := range p.flows {
		var share float64
		for k, lane := range f.router.lanes {
			if p.selects[lane] == revision && f.needsCover(k) {
				share += f.part(k)
			}
		}
		highest = max(highest, share)
	}
	return highest
}

// loses reports whether some of a route's requests reach no ready pod.
func (p *planner) loses(f flow) bool {
	return p.want.Replicas > 0 && slices.ContainsFunc(f.split().legs, func(l leg) bool { return p.behind(l.lane) == 0 })
}
