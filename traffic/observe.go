package traffic

import (
	"cmp"
	"slices"
)

// What a lane can select, besides the index of a revision.
const (
	everything = -1
	nothing    = -2
)

type revision struct {
	Revision
	// absent is set for a revision that is wanted but does not exist yet.
	absent bool
	// ready is its ready pods after the moves that have been planned so far.
	ready int32
	// groups are its own in the world: the one with its index, and then its parts.
	groups    groupSet
	firstPart int
	pods      history
	partPods  []history

	// The rest is set by setTargets.
	target   Target
	allowed  float64 // the share that it may be given
	wanted   bool
	standby  bool
	retiring Retiring
}

type lane struct {
	Lane
	// How traffic reaches the lane. A lane that no router knows is taken to
	// have clients of its own, as if by a user's route.
	steered, managed, unmanaged bool
	routed, named               bool
	targetGroup, unregistered   bool
	// sticky says that a target group has clients though it has no weight.
	sticky bool
	// needed says that all requests fail without the lane's pods.
	needed bool
	// other is set for one of [Picture.Others], and unlisted for one that only a router knows.
	other, unlisted bool
	// misses are the groups that its other labels leave out.
	misses  groupSet
	history history
}

func (l *lane) carries() bool { return l.steered || l.managed || l.unmanaged || l.sticky }
func isStable(l *lane) bool   { return l.Role == Stable }

type router struct {
	Routing
	writer Router
	// lanes maps columns in Route.Weights to indexes of planner.lanes.
	lanes []int
	// stable and canary are columns in Route.Weights, or nothing.
	stable, canary int
}

func (p *planner) observe(picture *Picture) {
	p.pooled, p.switched, p.unread = len(picture.Routers) == 0 && !picture.Switched, picture.Switched, picture.Unread
	p.gatedCanary = picture.GatedCanary
	var lanes []Lane
	if picture.Lanes != nil {
		lanes, p.plan.Changes.Guards = picture.Lanes.Lanes(), slices.Clip(picture.Lanes.Guards())
	}
	p.lanes = make([]lane, len(lanes), len(lanes)+len(picture.Others))
	for i := range lanes {
		balanced := slices.Contains(picture.TargetGroupLanes, lanes[i].ID)
		p.lanes[i] = lane{Lane: lanes[i], targetGroup: balanced, unmanaged: balanced && len(picture.Routers) > 0}
	}
	for _, other := range picture.Others {
		other.Role = ""
		p.lanes = append(p.lanes, lane{Lane: other, other: true, unmanaged: true, targetGroup: slices.Contains(picture.TargetGroupLanes, other.ID)})
	}
	for _, writer := range picture.Routers {
		p.observeRouter(writer)
	}
	if p.switched {
		p.observeSwitch()
	}
	p.stored = itemsOf(picture.Record)
	p.observeGoneLanes()
	p.observeRevisions(picture.Revisions)
	p.selects = make([]int, len(p.lanes))
	for i := range p.lanes {
		p.observeLane(i)
	}
}

func (p *planner) observeRevisions(revisions []Revision) {
	p.revisions = make([]revision, 0, len(revisions))
	// What does not fit in a world is left alone until other revisions have gone.
	spare := len(revisions) + len(p.want.Arms) + 2 - maxGroups/2
	for i := range revisions {
		if spare > 0 && !p.mentions(&revisions[i]) {
			spare--
			continue
		}
		p.revisions = append(p.revisions, revision{Revision: revisions[i]})
	}
	p.stable, p.canary = p.findOrAdd(p.want.Stable.Hash), nothing
	if hash := p.want.Canary.Hash; hash != "" && hash != p.want.Stable.Hash {
		p.canary = p.findOrAdd(hash)
	}
	for _, arm := range p.want.Arms {
		p.findOrAdd(arm.Hash)
	}
	p.groups = len(p.revisions)
	for i := range p.revisions {
		r := &p.revisions[i]
		if r.Name == "" {
			r.Name = "revision " + r.Hash
		}
		if r.Overcounts() {
			p.distrust("the status of " + r.Name + " counts more ready pods than there are; continues when it has caught up")
			p.overcounted = true
			r.Available, r.Ready = min(r.Available, *r.ReadyPods), min(r.Ready, *r.ReadyPods)
		}
		r.ready, r.groups, r.firstPart = max(0, min(r.Replicas, max(r.Available, r.Ready))), only(i), p.groups
		for range r.Parts {
			r.groups |= only(p.groups)
			p.groups++
		}
	}
}

// mentions reports whether a revision is wanted, or a lane is pinned to it.
func (p *planner) mentions(r *Revision) bool {
	return r.Origin != Own || r.Hash == p.want.Stable.Hash || r.Hash == p.want.Canary.Hash || r.Hash == p.want.Candidate.Hash ||
		slices.ContainsFunc(p.want.Standby, func(t Target) bool { return t.Hash == r.Hash }) ||
		slices.ContainsFunc(p.lanes, func(l lane) bool { return l.Hash == r.Hash })
}

func (p *planner) observeLane(i int) {
	l := &p.lanes[i]
	l.unmanaged = l.unmanaged || !l.routed && !l.Role.IsArm() && !p.isEmptied(l)
	p.selects[i] = nothing
	switch {
	case l.Missing && !l.Role.IsArm():
		p.distrust(l.ID.String() + " was not found; continues when it exists")
	case l.Missing:
	case l.Hash == "":
		p.selects[i] = everything
	default:
		if j := slices.IndexFunc(p.revisions, func(r revision) bool { return r.groups&p.selectedBy(l.Hash) != 0 }); j >= 0 {
			p.selects[i] = j
		}
	}
	for j := range p.revisions {
		r := &p.revisions[j]
		if l.Broken != "" || r.lacks(l.Selector) != "" {
			l.misses |= r.groups
		}
		for k, part := range r.Parts {
			if lacks(part.Labels, l.Selector) != "" {
				l.misses |= only(r.firstPart + k)
			}
		}
	}
}

// selectedBy returns the groups that a hash selects.
func (p *planner) selectedBy(hash string) groupSet {
	if hash == unpinned {
		return everyGroup
	}
	for i := range p.revisions {
		r := &p.revisions[i]
		if k := slices.IndexFunc(r.Parts, func(part Part) bool { return part.Hash == hash }); k >= 0 {
			return only(r.firstPart + k)
		}
		if r.Hash == hash {
			return r.groups
		}
	}
	return 0
}

// distrust notes that something is not known.
func (p *planner) distrust(cause string) { p.unread = cmp.Or(p.unread, cause) }

func (p *planner) find(hash string) int {
	for i := range p.revisions {
		if p.revisions[i].Hash == hash {
			return i
		}
	}
	return nothing
}

func (p *planner) findOrAdd(hash string) int {
	if i := p.find(hash); i != nothing {
		return i
	}
	p.revisions = append(p.revisions, revision{Revision: Revision{Hash: hash}, absent: true})
	return len(p.revisions) - 1
}

func (p *planner) observeRouter(writer Router) {
	r := router{Routing: writer.Routing(), writer: writer, stable: nothing, canary: nothing}
	r.lanes = make([]int, len(r.Lanes))
	for k, id := range r.Lanes {
		i := slices.IndexFunc(p.lanes, func(l lane) bool { return l.ID == id })
		if i < 0 {
			i = len(p.lanes)
			p.lanes = append(p.lanes, lane{Lane: Lane{ID: id, Missing: true}, unlisted: true})
		}
		r.lanes[k] = i
		p.lanes[i].observeUse(&r.Routing, k)
		switch p.lanes[i].Role {
		case Stable:
			r.stable = k
		case Canary:
			r.canary = k
		}
	}
	if r.Partial || r.stable == nothing || r.canary == nothing {
		p.distrust("some routes or lanes could not be read; continues when they can")
	}
	if r.Settle > 0 {
		p.settle = max(p.settle, r.Settle)
	}
	p.routers = append(p.routers, r)
	p.plan.Changes.Guards = append(p.plan.Changes.Guards, r.Guards...)
}

func (l *lane) observeUse(routing *Routing, column int) {
	l.routed = true
	if routing.NeedsStable && l.Role == Stable {
		l.needed, l.unmanaged = true, true
	}
	l.targetGroup = l.targetGroup || routing.TargetGroups
	for i := range routing.Routes {
		route := &routing.Routes[i]
		weight := route.Weights[column]
		l.named = l.named || weight != Unnamed
		switch {
		case weight == Unnamed:
			l.unregistered = l.unregistered || routing.TargetGroups && route.Kind == Steered
		case weight == 0 && !route.Sticky:
		case route.Kind == Steered && weight > 0:
			l.steered = true
		case route.Kind == Steered && routing.TargetGroups:
			l.sticky = true
		case route.Managed:
			l.managed = true
		default:
			l.unmanaged = true
		}
	}
}
