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
// for all the canary's pods, unless it has far too few as it is, and stays
// until the canary has lost far more of them than stable.
func (p *planner) switches(i int) bool {
	if !p.wantsSwitch() || p.misses(i, p.canary) && !p.misses(i, p.stable) {
		return false
	}
	if p.selects[i] == p.canary {
		return p.revisions[p.canary].ready > 0 && (!p.isFarShort(p.canary, 1) || p.isFarShort(p.stable, 1) || p.revisions[p.stable].Mixed)
	}
	ready := p.available(p.canary)
	return ready >= p.required(p.canary) || ready > 0 && p.behind(i) == 0 || ready > p.behind(i) && p.selects[i] == p.stable && p.isFarShort(p.stable, 1)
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
		case !p.reaches(i, p.canary) || p.selects[i] != p.canary:
			p.plan.Routed, p.plan.Reached, p.plan.CanaryServes = false, false, false
		default:
			p.plan.CanaryServesAt = later(p.plan.CanaryServesAt, p.settledAt(&l.history, p.lagOf(l)))
		}
	}
}
