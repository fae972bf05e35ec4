package traffic

import "github.com/trafficshift/trafficshift/patch"

// This file has the lanes of [Picture.Others], whose routes are not known.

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

// pointOther gives stable a lane that has no ready pod, or those of a revision that is not wanted.
func (p *planner) pointOther(write func(LaneMove) []patch.Write) {
	pin := p.stablePin()
	for i := range p.lanes {
		l, selected := &p.lanes[i], p.selects[i]
		if p.moving || !l.other || l.Hash == "" || selected == pin || pin != everything && p.available(pin) == 0 {
			continue
		}
		if p.behind(i) > 0 && p.revisions[selected].wanted && (selected != p.canary || !p.want.Aborted) {
			continue
		}
		if move, admitted := p.moveLane(i, pin, "no one revision can carry its traffic"); admitted {
			p.plan.Changes.Writes = append(p.plan.Changes.Writes, write(p.announce(i, move))...)
		}
	}
}
