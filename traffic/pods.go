package traffic

import (
	"fmt"
	"slices"
	"time"
)

// movePods plans the changes of pod counts that are safe now.
func (p *planner) movePods() {
	p.plan.Reached = p.plan.Routed
	p.stuck = !p.moving && p.held && !p.settling
	routingWaits := len(p.plan.Waits)
	p.awaitPods()
	p.findStranded()
	// Missing pods are why most routing waits, so they are told first.
	podWaits := slices.Clone(p.plan.Waits[routingWaits:])
	p.plan.Waits = append(podWaits, p.plan.Waits[:routingWaits]...)

	room := p.room()
	p.grow(p.stable, &room)
	for i := range p.revisions {
		if r := &p.revisions[i]; i != p.stable && (r.wanted || p.stuckWith(i) > r.Replicas) {
			p.grow(i, &room)
		}
	}
	retired := false
	for i := range p.revisions {
		if r, before := &p.revisions[i], len(p.plan.Scales); r.retiring.Hash != "" && p.stuckWith(i) <= r.Replicas {
			p.retire(i)
			retired = retired || len(p.plan.Scales) > before && r.Origin != Adopted
		}
	}
	// In a pool the old pods go first, and what is left is shared out afterwards.
	if p.pooled && retired {
		if p.abortsByPods() { // that waits for no other write
			p.shrink(p.canary, p.goal(p.canary))
		}
		p.plan.Reached = false
		return
	}
	for i := range p.revisions {
		if p.revisions[i].wanted {
			p.shrink(i, p.goal(i))
		}
	}
	p.evict()
	if ready, goal := p.available(p.stable), p.goal(p.stable); ready < goal && p.canary != nothing {
		p.waitForPods(p.stable, goal)
	}
}

// required returns how many ready pods a wanted revision needs for its weight.
func (p *planner) required(i int) int32 {
	target := p.revisions[i].target
	if target.MinReady > 0 {
		return target.MinReady
	}
	return target.Pods
}

// attainable is required, but no more than the revision is to have.
func (p *planner) attainable(i int) int32 { return min(p.required(i), p.revisions[i].target.Pods) }

func (p *planner) awaitPods() {
	for i := range p.revisions {
		r := &p.revisions[i]
		switch {
		case !r.wanted, r.standby:
		case i != p.stable && p.available(i) < p.required(i):
			p.plan.Reached = false
			p.waitForPods(i, p.required(i))
		case i == p.stable && p.canary == nothing && p.available(i) < r.target.Pods:
			p.waitForPods(i, r.target.Pods)
		}
	}
}

func (p *planner) waitForPods(i int, needed int32) {
	if p.revisions[i].absent {
		return // the caller is about to create it
	}
	ready := p.available(i)
	p.wait(p.onRevision(i, "").lacking(&p.revisions[i], ready, needed), WaitPods, time.Time{}, fmt.Sprintf("%s has %d of %d ready pods; continues with %d more", p.revisions[i].Name, ready, needed, needed-ready))
}

// stuckWith returns the pods that a revision needs for traffic which it should
// not have, and which has nowhere else to go.
func (p *planner) stuckWith(i int) int32 {
	r := &p.revisions[i]
	if !p.stuck || i == p.stable || r.Origin != Own || p.revisions[i].ready == 0 || !r.wanted && (r.retiring.Hash == "" || p.handsBack() && !p.world.groups[i].standsIn) {
		return 0
	}
	if share := p.awaitedShare(i); share > r.allowed+epsilon && !p.isMissed(i) {
		return p.needs(i, share)
	}
	return 0
}

// awaitedShare is pinnedShare, but all for a revision that has to free the canary
// lane for a detour.
func (p *planner) awaitedShare(revision int) float64 {
	for i := range p.lanes {
		if l := &p.lanes[i]; p.world.groups[revision].standsIn && l.Role == Canary && l.steered && p.selects[i] != p.stable {
			return 1
		}
	}
	return p.pinnedShare(revision)
}

// goal returns how many pods a revision should have.
func (p *planner) goal(i int) int32 {
	r := &p.revisions[i]
	if i == p.canary && p.clearsWay() {
		return 0
	}
	goal := max(r.target.Pods, p.stuckWith(i))
	// In a pool, stable makes up for a canary that has lost far too many pods.
	if others := pooled(p.world.groups).available - p.available(i); i == p.stable && r.Origin == Own && p.pooled && p.isPoolFarShort() {
		goal = max(goal, max(1, p.world.pool)-others)
	}
	if i == p.stable && (r.Origin == Own || p.adoptedLacksPods()) && !p.want.Unpinned && goal < p.want.Replicas {
		if goal = max(goal, p.needs(i, p.stableShare())); goal == 0 && p.keepsStickyClients() {
			goal = 1
		}
	}
	// The only pod can be replaced only once there is a second.
	if goal == 1 && r.Outdated > 0 && (p.needsLastPod(i) || p.unread != "" && r.Replicas > 1) {
		return 2
	}
	return goal
}

func (p *planner) isPoolFarShort() bool {
	return p.canary != nothing && p.want.Replicas > 0 && !p.acceptsOutage() && p.ready() < max(1, p.want.Replicas-p.world.slack)
}

// adoptedLacksPods reports whether an adopted stable revision may grow, and has
// to before a lane with traffic can be pinned again.
func (p *planner) adoptedLacksPods() bool {
	unpinned := slices.ContainsFunc(p.lanes, func(l lane) bool { return l.Hash == "" && !l.Missing && (l.steered || isStable(&l)) })
	return p.want.Stable.MaxPods > 0 && p.stuck && unpinned && p.canary != nothing && p.revisions[p.canary].allowed < 1
}

// stableShare returns the most of any route that stable has or must take
// back. Without pods for it, a shrunken stable could never be pinned again.
func (p *planner) stableShare() (highest float64) {
	// A route that cannot be read may give the stable lane everything.
	if p.detours() || p.unread != "" && p.stuck && p.behindStableLane(everything) {
		return 1
	}
	for f := range p.flows {
		share := 0.0
		for k, i := range f.router.lanes {
			switch {
			case f.route.Kind == Mirrored:
			case k == f.router.stable, f.route.Kind == Steered && !p.serves(i):
				share += f.part(k)
			case f.route.Kind == Steered && p.selects[i] == p.canary && p.isFarShort(p.canary, f.part(k)):
				share += f.part(k) - min(p.revisions[p.canary].allowed, float64(p.behind(i))/float64(p.want.Replicas))
			case f.route.Kind == Steered:
				share += max(0, f.part(k)-p.revisions[p.selects[i]].allowed)
			}
		}
		highest = max(highest, share)
	}
	return highest
}

func (p *planner) scale(i int, replicas int32, deadline time.Time, reason string) {
	r := &p.revisions[i]
	growsStable := i == p.stable && replicas > r.Replicas
	// With a switch, the lane is what says which revision is stable.
	if growsStable && !p.switched {
		p.plan.dependence.stableGrows = true
	}
	retreat := p.want.Aborted && growsStable || replicas < r.Replicas && p.retreatsByPods(i) && !p.restsOnUnreadyPods(i, replicas)
	p.plan.Scales = append(p.plan.Scales, Scale{Hash: r.Hash, Replicas: replicas, ScaleDownAt: deadline, Retreat: retreat, Reason: reason})
}
