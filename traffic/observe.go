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
	// other is set for one of [Picture.Others].
	other bool
	// written says that this plan changes the lane.
	written bool

	settling
}

func (l *lane) carries() bool { return l.steered || l.managed || l.unmanaged || l.sticky }

func (l *lane) isArm() bool { return l.Role != Stable && l.Role != Canary }

type router struct {
	Routing
	writer Router
	// lanes maps columns in Route.Weights to indexes of planner.lanes.
	lanes []int
	// stable and canary are columns in Route.Weights, or nothing.
	stable, canary int
}

func (p *planner) observe(picture Picture) {
	p.pooled, p.switched, p.targetGroups = len(picture.Routers) == 0 && !picture.Switched, picture.Switched, picture.TargetGroups
	p.observeRevisions(picture.Revisions)
	if picture.Lanes != nil {
		lanes := picture.Lanes.Lanes()
		p.lanes = make([]lane, len(lanes))
		for i := range lanes {
			p.lanes[i].Lane = lanes[i]
		}
		p.plan.Changes.Guards = slices.Clip(picture.Lanes.Guards())
	}
	for _, other := range picture.Others {
		other.Role = ""
		p.lanes = append(p.lanes, lane{Lane: other, other: true, unmanaged: true})
	}
	for _, writer := range picture.Routers {
		p.observeRouter(writer)
	}
	if p.switched {
		p.observeSwitch()
	}
	p.live.selects = make([]int, len(p.lanes))
	for i := range p.lanes {
		l := &p.lanes[i]
		l.unmanaged = l.unmanaged || !l.routed && !l.isArm()
		switch {
		case l.Missing:
			if !l.isArm() {
				p.distrust(l.ID.String() + " was not found; continues when it exists")
			}
			p.live.selects[i] = nothing
		case l.Hash == "":
			p.live.selects[i] = everything
		default:
			p.live.selects[i] = p.find(l.Hash)
		}
		p.observeReach(i)
	}
}

func (p *planner) observeRevisions(revisions []Revision) {
	p.revisions = make([]revision, len(revisions))
	for i := range revisions {
		p.revisions[i].Revision = revisions[i]
	}
	p.stable, p.canary = p.findOrAdd(p.want.Stable.Hash), nothing
	if hash := p.want.Canary.Hash; hash != "" && hash != p.want.Stable.Hash {
		p.canary = p.findOrAdd(hash)
	}
	for _, arm := range p.want.Arms {
		p.findOrAdd(arm.Hash)
	}
	p.live.ready = make([]int32, len(p.revisions))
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
		p.live.ready[i] = max(0, min(r.Replicas, max(r.Available, r.Ready)))
		p.live.total += p.live.ready[i]
	}
}

// distrust makes the picture partial.
func (p *planner) distrust(cause string) {
	p.partial, p.partialCause = true, cmp.Or(p.partialCause, cause)
}

func (p *planner) whyPartial() string {
	return cmp.Or(p.partialCause, "some routes or lanes could not be read; continues when they can")
}

// available returns how many of a revision's ready pods count as cover.
func (p *planner) available(i int) int32 {
	return max(0, min(p.live.ready[i], p.revisions[i].Available))
}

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
			p.lanes = append(p.lanes, lane{Lane: Lane{ID: id, Missing: true}})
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
	p.partial = p.partial || r.Partial || r.stable == nothing || r.canary == nothing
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
