package traffic

import "github.com/trafficshift/trafficshift/patch"

// This file has the lanes whose routes are not known: see [Picture.Others] and [Picture.Repoint].

// awaitRelease takes a lane that has been let go to have all the traffic, until every
// proxy has it unpinned. Somebody else unpins it, which may be at any moment.
func (p *planner) awaitRelease(i int) {
	l, selection, route := &p.lanes[i], &p.world.lanes[i], maybe[split]{allTo(i), span{guess: true}}
	if l.Hash != "" {
		selection.held = append(selection.held, maybe[groupSet]{everyGroup, route.span})
		p.unreleased = l.ID.String() + " is no longer in use, and is still pinned; continues when it has been released"
	} else if route.until = p.settledAt(&l.history, p.lagOf(l)); route.until.IsZero() {
		return
	}
	p.world.routes = append(p.world.routes, route)
}

// repoint finds a lane that has no ready pod or reaches a withdrawn revision, and points it at stable.
func (p *planner) repoint(write func(Lane, LaneMove) []patch.Write) {
	d, withdrawn := &p.plan.dependence, groupSet(0)
	for i := range p.revisions {
		if r := &p.revisions[i]; r.retiring.Hash != "" || i == p.canary && p.want.Aborted {
			withdrawn |= r.groups
		}
	}
	for i := range p.lanes {
		l, pin := &p.lanes[i], p.stablePin()
		isHarmless := p.behind(i) > 0 && (p.world.lanes[i].live()&withdrawn).readyIn(p.world.groups) == 0
		// A target group that is kept for the canary's pods would only be pointed at those again.
		if owner, _ := p.owner(l); isHarmless || p.moving || l.Missing || l.Role.IsArm() && !l.other || owner != nothing && l.leadsPods() {
			continue
		}
		if p.selects[i] == pin || pin != everything && (p.available(pin) == 0 || p.misses(i, pin)) {
			continue
		}
		// An unpinned Service may be the host of subsets, which go first.
		if l.ID.Service != "" && p.selects[i] == everything && !p.sparesSubsets(i, pin, l.action("pointing "+l.ID.String()+" at "+p.nameOf(pin))) {
			continue
		}
		if move, admitted := p.stepToward(i, pin); admitted {
			move.Retreat, d.retreat = p.want.Aborted, p.want.Aborted
			p.plan.Changes.Writes = append(p.plan.Changes.Writes, write(l.Lane, p.announce(i, move))...)
		}
	}
	d.retreatWaits = d.retreatWaits || p.want.Aborted && !p.moving && p.settling
}
