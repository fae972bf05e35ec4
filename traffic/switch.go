package traffic

// With [Picture.Switched], the stable lane is taken for a router that has one
// route and never changes it. Pointing that lane is then judged as any move is.

func (p *planner) observeSwitch() {
	for i := range p.lanes {
		if l := &p.lanes[i]; isStable(l) {
			routing := Routing{Lanes: []LaneID{l.ID}, Routes: []Route{{Kind: Steered, Weights: []int64{1}}}}
			l.observeUse(&routing, 0)
			p.routers = append(p.routers, router{Routing: routing, lanes: []int{i}, stable: 0, canary: nothing})
		}
	}
}

// wantsSwitch reports whether the stable lane is to end up on the canary.
func (p *planner) wantsSwitch() bool {
	return p.switched && p.canaryRuns() && p.want.Canary.Weight >= p.want.Total
}

// switches reports whether a stable lane should select the canary now. It waits
// for all the canary's pods, unless its requests reach none as it is, and stays
// for as long as the canary has one.
func (p *planner) switches(i int) bool {
	if !p.wantsSwitch() {
		return false
	}
	if p.live.selects[i] == p.canary {
		return p.live.ready[p.canary] > 0
	}
	ready := p.available(p.canary)
	return ready >= p.required(p.canary) || ready > 0 && p.live.behind(i) == 0
}

// switchesBack reports whether pointing a lane at stable is the whole of an abort,
// or ends an outage. Nothing that is unknown may then hold it up.
func (p *planner) switchesBack(i int) bool {
	l := &p.lanes[i]
	if !p.switched || !isStable(l) || l.Missing || !p.stableTakesAll() || p.live.misses[pair{i, p.stable}] {
		return false
	}
	return p.want.Aborted || p.live.behind(i) == 0 && p.pin(i) == p.stable
}

// checkSwitch holds back what depends on the canary's having all its pods, and
// on a switch that is wanted.
func (p *planner) checkSwitch() {
	if !p.switched || !p.canaryRuns() {
		return
	}
	if p.available(p.canary) < p.required(p.canary) {
		p.plan.CanaryServes = false
	}
	for i := range p.lanes {
		switch l := &p.lanes[i]; {
		case !isStable(l) || !p.wantsSwitch():
		case !p.live.reaches(i, p.canary) || p.live.selects[i] != p.canary:
			p.plan.Routed, p.plan.Reached, p.plan.CanaryServes = false, false, false
		case p.plan.CanaryServes:
			p.plan.CanaryServes = p.settled(l.seenAt, "an analysis of "+p.revisions[p.canary].Name+" starts")
		}
	}
}
