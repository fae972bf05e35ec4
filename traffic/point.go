package traffic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// pointLanes returns the moves of some lanes that are safe now.
func (p *planner) pointLanes(some func(*lane) bool) (moves []LaneMove) {
	for i := range p.lanes {
		if l := &p.lanes[i]; !l.other && some(l) {
			if move, found := p.point(i); found {
				moves = append(moves, p.announce(i, move))
			}
		}
	}
	return moves
}

// announce notes that a lane is to be written.
func (p *planner) announce(i int, move LaneMove) LaneMove {
	l := &p.lanes[i]
	p.moving = p.moving || !l.Missing
	l.history.announce(cmp.Or(move.Hash, unpinned), l.ResourceVersion)
	return move
}

// point returns a lane's next move toward what it should select.
func (p *planner) point(i int) (LaneMove, bool) {
	l, pin := &p.lanes[i], p.pin(i)
	if l.Role.IsArm() && pin == nothing {
		// A route that names a lane which is gone may stop its router, whatever the weight.
		removes := !l.Missing && !l.named && p.unread == "" && p.settled(p.routesSettleAt(), l.action("removing "+l.ID.String()))
		return LaneMove{Lane: l.ID, Remove: true, Reason: "remove " + l.ID.String() + ": no route names it"}, removes
	}
	if pin == p.selects[i] {
		return LaneMove{}, false
	}
	if l.Role != Stable || p.canary == nothing {
		p.plan.Routed = false
	}
	if l.Missing && !l.Role.IsArm() || !l.Missing && !p.isDue(i, pin) {
		return LaneMove{}, false
	}
	return p.stepToward(i, pin)
}

// stepToward returns the move that points a lane, or has to come before that.
func (p *planner) stepToward(i, pin int) (LaneMove, bool) {
	switch {
	case p.mustUnpinFirst(i, pin):
		return p.moveLane(i, everything, "the pods of "+p.nameOf(pin)+" must register before the others leave")
	case pin != everything:
		return p.moveLane(i, pin, "")
	case p.gatedCanary && p.lanes[i].Role == Canary:
		return p.moveLane(i, pin, "new pods turn ready only while it selects them")
	}
	if move, admitted := p.moveLane(i, pin, "no one revision can carry its traffic"); admitted {
		return move, true
	}
	return p.toLargerPart(i)
}

// isDue reports whether a lane's turn has come to be repointed.
func (p *planner) isDue(i, pin int) bool {
	l := &p.lanes[i]
	owner, _ := p.owner(l)
	what := l.action("pointing " + l.ID.String() + " at " + p.nameOf(pin))
	switch {
	// A lane whose labels leave out every revision may be another application's.
	case p.selects[i] == everything && p.missesAll(l):
		p.hold(what, cmp.Or(p.whyMissed(l, pin), "its labels select no revision; continues when they are corrected"))
		return false
	case p.isEmptied(l):
	// A canary lane that has stable's pods loses nothing by keeping them while it has a share.
	case pin == everything && l.Role == Canary && l.steered && p.selects[i] == p.stable && p.behind(i) > 0 && !p.selectsPart(i):
		return false
	case pin == everything:
		// The hash may not be what keeps the lane from its pods.
		return !isStable(l) || !p.misses(i, p.stable)
	case p.available(pin) == 0 && p.want.Replicas > 0 && (pin != owner || !l.leadsPods()):
		p.hold(what.lacking(&p.revisions[pin], 0, 1), "it has no ready pod; continues when one is ready")
		return false
	case p.selects[i] == everything && p.revisions[pin].ready == p.behind(i) && p.behind(i) > 0:
		return p.want.Aborted || p.settled(p.knownAt(l, pin), what)
	// Its share goes back to the stable lane first, and so do its sticky clients.
	case l.Role == Canary && l.steered && (pin != owner && !p.lacksLane(Stable) || l.targetGroup && p.selects[i] != everything && p.behind(i) > 0), l.sticky && p.mustDrop(i):
		return false
	// What it would carry shows only once it reaches the pods.
	case l.steered && pin != p.stable && p.misses(i, pin):
		return false
	case isStable(l) && !l.routed:
		// Its traffic is not known, so it gets all the pods that it is to have, or as many as it had.
		if ready, needed := p.available(pin), min(p.attainable(pin), p.behind(i)); ready < needed {
			p.hold(what.lacking(&p.revisions[pin], ready, needed), fmt.Sprintf("it has %d of %d ready pods; continues when enough are ready", ready, needed))
			return false
		}
	case p.switched && !p.want.Aborted && p.behind(i) > 0:
		return p.sparesSubsets(i, pin, what)
	}
	return true
}

// knownAt returns when the proxies know of a revision's pods behind an unpinned lane. Until
// then it may be served by others that are not in the picture, as when a Deployment is replaced.
func (p *planner) knownAt(l *lane, revision int) time.Time {
	since, seen := p.revisions[revision].readySince()
	if seen && (l.targetGroup && l.carries() || l.steered && l.ID.Subset != "") {
		return since.Add(p.lagOf(l))
	}
	return time.Time{}
}

// sparesSubsets reports whether a Service can be pinned without emptying a subset of it:
// one that has been let go, or that a lost record named.
func (p *planner) sparesSubsets(i, pin int, what action) bool {
	if (isStable(&p.lanes[i]) || p.selects[i] == everything) && !p.settled(p.settledAt(&p.unknownLanes, p.settle), what) {
		return false
	}
	for j := range p.lanes {
		switch subset := &p.lanes[j]; {
		case !subset.other || subset.ID.Subset == "":
		case subset.Hash != "" && subset.Hash != p.revisions[pin].Hash:
			p.hold(what, p.unreleased)
			return false
		case !p.settled(p.settledAt(&subset.history, p.settle), what):
			return false
		}
	}
	return true
}

// mustUnpinFirst reports whether a target group has clients that no weight can take
// from it. It then selects both revisions until the new one has registered.
func (p *planner) mustUnpinFirst(i, pin int) bool {
	l := &p.lanes[i]
	return l.targetGroup && (p.switched || l.unmanaged && !l.steered || l.steered && (p.losesItsPart(i) || p.lacksLane(Canary))) && p.want.Replicas > 0 &&
		pin != everything && p.selects[i] != everything && p.behind(i) > 0
}

func (p *planner) lacksLane(role Role) bool {
	return slices.ContainsFunc(p.lanes, func(l lane) bool { return l.Role == role && l.Missing })
}

func (p *planner) moveLane(i, pin int, why string) (LaneMove, bool) {
	l := &p.lanes[i]
	written := LaneMove{Lane: l.ID, Repair: l.wasPinned(), Retreat: p.retreatsBy(i)}
	what, selects := "unpinning "+l.ID.String(), everyGroup
	written.Reason = "unpin " + l.ID.String() + ": " + why
	if pin != everything {
		r := &p.revisions[pin]
		if why = fmt.Sprintf("%d of %d pods ready", r.ready, r.Replicas); r.ready == 0 {
			why = "no traffic depends on it yet"
		}
		what, selects = "pointing "+l.ID.String()+" at "+r.Name, r.groups
		written.Hash, written.HashLabel, written.Reason = r.Hash, r.HashLabel, fmt.Sprintf("point %s at %s: %s", l.ID, r.Name, why)
	}
	m := move{lane: &laneChange{i, selects}, retreat: written.Retreat}
	if p.losesItsPart(i) && !p.world.overloads(m) {
		m.asIf = p.withReady(p.selects[i], 0)
	}
	if !p.try(m, l.action(what)) {
		return written, false
	}
	p.selects[i] = pin
	return written, true
}

// retreatsBy reports whether an abort needs a lane to move: it is the stable one, has a share, or keeps pods that have to go.
func (p *planner) retreatsBy(i int) bool {
	return p.want.Aborted && (isStable(&p.lanes[i]) || p.lanes[i].steered || p.abortsByPods() || p.selects[i] >= 0 && p.retreatsByPods(p.selects[i]))
}

func (l *lane) wasPinned() bool {
	return !slices.Contains([]string{notKnown, missing}, l.history.last) && !strings.HasPrefix(l.history.last, unpinned)
}

// selectsPart reports whether a lane is pinned to a part of a workload that rolls.
func (p *planner) selectsPart(i int) bool {
	return p.selects[i] >= 0 && len(p.revisions[p.selects[i]].Parts) > 0
}

// losesItsPart reports whether a lane's part has lost more than the slack of the pods
// that its share needs. The rest count as gone: the workload is about to delete them.
func (p *planner) losesItsPart(i int) bool {
	if !p.selectsPart(i) || p.misses(i, p.selects[i]) || p.switched && !p.lanes[i].targetGroup {
		return false
	}
	if _, found := p.largerPart(i); found && !p.lanes[i].targetGroup {
		return false
	}
	owed := min(float64(p.world.demand)*p.pinnedShare(p.selects[i]), float64(p.revisions[p.selects[i]].Replicas))
	return float64(p.behind(i)+p.world.slack) < owed-epsilon
}

// largerPart returns the part of a lane's revision with the most pods, if the lane reaches fewer.
func (p *planner) largerPart(i int) (Part, bool) {
	selector := p.lanes[i].Selector
	most := slices.MaxFunc(p.revisions[p.selects[i]].Parts, func(a, b Part) int { return cmp.Compare(a.readyFor(selector), b.readyFor(selector)) })
	return most, most.readyFor(selector) > p.behind(i)
}

// toLargerPart keeps a lane that cannot be unpinned yet from running out of pods.
func (p *planner) toLargerPart(i int) (LaneMove, bool) {
	l := &p.lanes[i]
	if !p.selectsPart(i) || !l.carries() {
		return LaneMove{}, false
	}
	r := &p.revisions[p.selects[i]]
	part, found := p.largerPart(i)
	reason := fmt.Sprintf("point %s at %s of %s: it has %d ready pods against %d", l.ID, part.Hash, r.Name, part.Ready, p.behind(i))
	m := move{lane: &laneChange{i, p.selectedBy(part.Hash)}, retreat: p.want.Aborted}
	return LaneMove{Lane: l.ID, Hash: part.Hash, HashLabel: cmp.Or(part.HashLabel, r.HashLabel), Reason: reason},
		found && p.try(m, l.action("pointing "+l.ID.String()+" at "+r.Name))
}

func (p *planner) nameOf(selected int) string {
	if selected == everything {
		return "every revision"
	}
	return p.revisions[selected].Name
}
