package traffic

import (
	"cmp"
	"fmt"
	"slices"
)

// pointLanes returns the moves of some lanes that are safe now.
func (p *planner) pointLanes(some func(*lane) bool) (moves []LaneMove) {
	for i := range p.lanes {
		l, pin := &p.lanes[i], p.pin(i)
		if l.other || !some(l) || p.partial && !p.movesWhateverIsUnknown(i) {
			continue
		}
		if l.isArm() && pin == nothing {
			if p.mayRemove(l) {
				moves = append(moves, LaneMove{Lane: l.ID, Remove: true, Reason: "remove " + l.ID.String() + ": no route names it"})
			}
			continue
		}
		if pin == p.live.selects[i] {
			continue
		}
		if l.Role != Stable || p.canary == nothing {
			p.plan.Routed = false
		}
		if p.mayPoint(i, pin) {
			moves, p.live = append(moves, p.laneMove(l, pin)), p.live.pointing(i, pin)
		} else if move, found := p.toLargerPart(i); found {
			moves = append(moves, move)
		} else {
			continue
		}
		p.moving, l.written = p.moving || !l.Missing, true
		// This holds back the plan's other moves. The wait proper starts when a
		// later plan sees the change.
		l.seenAt = p.now.Add(max(1, p.settle))
		l.settleAt, l.trusted = l.seenAt, false
	}
	return moves
}

// movesWhateverIsUnknown reports whether a lane may be pointed in a partial
// picture, to undo a sync, to carry out an abort or to end an outage.
func (p *planner) movesWhateverIsUnknown(i int) bool {
	return p.pinsWhateverIsUnknown(i) || p.switchesBack(i) || p.abortsByPods() && !p.lanes[i].Missing
}

// pinsWhateverIsUnknown reports whether a lane is a stable one that a sync has
// unpinned, and stable is within the slack of anything that it may be sent.
func (p *planner) pinsWhateverIsUnknown(i int) bool {
	return isUnpinnedStable(&p.lanes[i]) && p.pin(i) == p.stable && !p.live.misses[pair{i, p.stable}] &&
		p.available(p.stable) >= min(p.needs(p.stable, 1), p.want.Replicas-p.slack())
}

// toLargerPart keeps a lane that cannot be unpinned yet from running out of pods
// while a Deployment rolls. No pod gets more requests than those that it leaves.
func (p *planner) toLargerPart(i int) (LaneMove, bool) {
	l := &p.lanes[i]
	have, selectsPart := p.live.parts[i]
	if !selectsPart || l.targetGroup || !l.carries() {
		return LaneMove{}, false
	}
	r := &p.revisions[p.live.selects[i]]
	largest := slices.MaxFunc(r.Parts, func(a, b Part) int { return cmp.Compare(a.readyFor(l.Selector), b.readyFor(l.Selector)) })
	reason := fmt.Sprintf("point %s at %s of %s: it has %d ready pods against %d", l.ID, largest.Hash, r.Name, largest.Ready, have)
	return LaneMove{Lane: l.ID, Hash: largest.Hash, HashLabel: r.HashLabel, Reason: reason}, largest.readyFor(l.Selector) > have
}

func (p *planner) mayRemove(l *lane) bool {
	if l.Missing || l.named {
		return false
	}
	return p.settled(p.routesSettleAt, "removing "+l.ID.String())
}

// keepsPods reports whether pinning a lane leaves it every ready pod it has.
func (p *planner) keepsPods(i, pin int) bool {
	return p.live.selects[i] == everything && p.live.pointing(i, pin).behind(i) == p.live.behind(i)
}

func (p *planner) mayPoint(i, pin int) bool {
	l, selected := &p.lanes[i], p.live.selects[i]
	if l.Missing {
		return true
	}
	owner, _ := p.owner(l)
	what := "pointing " + l.ID.String() + " at " + p.nameOf(pin)
	podless := pin != everything && p.available(pin) == 0 && p.want.Replicas > 0
	switch {
	case podless && (pin != owner || !l.leadsPods()):
		p.hold(what, "it has no ready pod; continues when one is ready")
		return false
	case !podless && p.keepsPods(i, pin):
		return true
	case pin == everything && isStable(l):
		return p.mayUnpin(i)
	case l.Role == Canary && pin != owner && l.steered:
		return false // its share goes back to the stable lane first
	case l.targetGroup && (l.steered || l.managed) && p.live.behind(i) > 0 && (selected != everything || podless):
		return false // likewise, or by way of the canary lane
	case l.steered && pin != p.stable && p.live.misses[pair{i, pin}]:
		return false // what the lane would carry shows only once it reaches the pods
	case l.sticky && p.mustDrop(i):
		return false // the routes drop it first
	}
	if h := p.judgeEndpoints(p.live.pointing(i, pin)); h.kind != harmless {
		p.hold(what, p.explain(h))
		return false
	}
	if l.Role == Stable && !l.routed && !p.coversClients(i, pin, what) {
		return false
	}
	return p.settledForPointing(i, pin, what)
}

// mayUnpin judges opening the stable lane to every revision. The lane keeps the
// pods that it has, so only the others can come to harm.
func (p *planner) mayUnpin(i int) bool {
	if p.live.misses[pair{i, p.stable}] {
		return false // the hash is not what keeps the lane from its pods
	}
	what := "unpinning " + p.lanes[i].ID.String()
	after := p.live.pointing(i, everything)
	if h := p.judgeEndpoints(after); h.kind != harmless {
		p.hold(what, p.explain(h))
		return false
	}
	urgent := p.live.behind(i) == 0 || p.live.total == p.live.ready[p.stable]
	for before := range p.flows {
		changed := before
		changed.endpoints = after
		// New targets take as long to register as the routes take to settle.
		urgent = urgent || p.lanes[i].targetGroup && p.widensShrinkingPart(before, changed)
	}
	return urgent || p.settled(p.calmAt(i), what)
}

func (p *planner) settledForPointing(i, pin int, what string) bool {
	l, selected := &p.lanes[i], p.live.selects[i]
	// Switched lanes share no route, but one may be the host of another's subset.
	if p.switched {
		return p.want.Aborted || !slices.ContainsFunc(p.lanes, func(l lane) bool { return l.other && l.ID.Subset != "" && !p.settled(l.seenAt, what) })
	}
	// The pods that stay must have registered, as they have if it had them before.
	inUse := l.steered || l.sticky || p.now.Before(p.routesSettleAt)
	if l.targetGroup && inUse && selected == everything && !p.hadRegistered(l, pin) && !p.settled(l.settleAt, what) {
		return false
	}
	// An unpinned stable lane exposes every revision, so it waits only if some
	// recent routing could be too much for its pods.
	if l.Role == Stable && selected == everything && p.available(pin) >= p.needs(pin, 1) {
		return true
	}
	return p.settled(p.calmAt(i), what)
}

// coversClients stands in for judging a stable lane that no router sends to.
// Its traffic is unknown, so it gets all the pods that the revision is to
// have, or at least as many as it had.
func (p *planner) coversClients(i, pin int, what string) bool {
	needed := min(p.attainable(pin), p.live.behind(i))
	if ready := p.available(pin); ready < needed {
		p.hold(what, fmt.Sprintf("it has %d of %d ready pods; continues when enough are ready", ready, needed))
		return false
	}
	return true
}

func (p *planner) laneMove(l *lane, pin int) LaneMove {
	move := LaneMove{Lane: l.ID, Repair: l.wasPinned(), Retreat: p.want.Aborted && (isStable(l) || p.pooled)}
	if pin == everything {
		why := "no one revision can carry its traffic"
		if p.want.GatedCanary && l.Role == Canary {
			why = "new pods turn ready only while it selects them"
		}
		move.Reason = "unpin " + l.ID.String() + ": " + why
		return move
	}
	r := &p.revisions[pin]
	move.Hash, move.HashLabel = r.Hash, r.HashLabel
	why := fmt.Sprintf("%d of %d pods ready", p.live.ready[pin], r.Replicas)
	if p.live.ready[pin] == 0 {
		why = "no traffic depends on it yet"
	}
	move.Reason = fmt.Sprintf("point %s at %s: %s", l.ID, r.Name, why)
	return move
}

func (p *planner) nameOf(selected int) string {
	switch selected {
	case everything:
		return "every revision"
	case nothing:
		return "no pods"
	}
	return p.revisions[selected].Name
}
