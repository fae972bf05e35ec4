package traffic

// setTargets works out what the want means for each revision.
func (p *planner) setTargets() {
	if len(p.want.Retiring) > 0 {
		byHash := make(map[string]Retiring, len(p.want.Retiring))
		for _, retiring := range p.want.Retiring {
			byHash[retiring.Hash] = retiring
		}
		for i := range p.revisions {
			p.revisions[i].retiring = byHash[p.revisions[i].Hash]
		}
	}
	for _, arm := range p.want.Arms {
		p.setTarget(p.find(arm.Hash), arm.Target)
	}
	for _, target := range p.want.Standby {
		if i := p.find(target.Hash); i != nothing {
			p.setTarget(i, Target{Hash: target.Hash, Pods: target.Pods})
			p.revisions[i].standby = true
		}
	}
	if p.canary != nothing {
		p.setTarget(p.canary, p.want.Canary)
	}
	p.want.Stable = p.stableTarget()
	p.want.Unpinned = p.want.Unpinned || p.revisions[p.stable].Mixed
	p.setTarget(p.stable, p.want.Stable)
}

// stableTarget completes what the want says of the stable revision.
func (p *planner) stableTarget() Target {
	r, target := &p.revisions[p.stable], p.want.Stable
	target.Weight = p.want.Total
	if r.Origin == Adopted {
		// The last pod stays until the promotion, so that there is a way back.
		target.Pods = max(1, target.Pods)
		if target.MaxPods > 0 && p.mustDrain() {
			target.Pods = max(r.Replicas, target.MaxPods)
			if target.MinReady > 0 {
				target.MinReady = target.Pods
			}
		}
	}
	// A workload has carried all the traffic before, however small it is.
	if p.want.Aborted && !p.pooled && r.Origin == Adopted {
		target.MinReady = max(1, min(p.want.Replicas, target.Pods)-max(1, p.want.MaxUnavailable))
	}
	return target
}

// mustDrain reports whether an earlier revision serves from the canary's target
// group, which can be repointed only once stable has taken all the traffic back.
func (p *planner) mustDrain() bool {
	earlierServes := false
	for i := range p.revisions {
		earlierServes = earlierServes || i != p.canary && p.revisions[i].Origin == Own && p.available(i) > 0
	}
	for i := range p.lanes {
		if l := &p.lanes[i]; l.Role == Canary && l.targetGroup && l.steered && p.selects[i] != p.canary {
			return p.canary != nothing && earlierServes
		}
	}
	return false
}

func (p *planner) setTarget(i int, target Target) {
	r := &p.revisions[i]
	r.wanted, r.target, r.retiring = true, target, Retiring{}
	r.allowed = float64(target.Weight) / float64(p.want.Total)
}

// keepsToSurge reports whether a canary behind a router gets its pods only as stable shrinks.
func (p *planner) keepsToSurge() bool { return !p.pooled && p.want.MaxSurge != nil }

// raisesInParts reports whether stable gives up pods before the canary has all of its own.
func (p *planner) raisesInParts() bool {
	stable := &p.revisions[p.stable]
	return p.keepsToSurge() || stable.Origin == Adopted && stable.target.MinReady == 0 && stable.target.Pods < p.want.Replicas
}

// handsBack reports whether all the traffic is to go back to a workload, for good.
func (p *planner) handsBack() bool {
	return p.revisions[p.stable].Origin == Adopted && p.canary == nothing && !p.want.Aborted
}

// stablePin is what the stable lane should select.
func (p *planner) stablePin() int {
	if p.want.Unpinned {
		return everything
	}
	return p.stable
}

// canaryRuns reports whether the canary is to have pods.
func (p *planner) canaryRuns() bool { return p.canary != nothing && p.want.Canary.Pods > 0 }

// detours reports whether a stable target group still serves from an older
// revision. It cannot be repointed under traffic, so all the traffic first
// goes to the stable revision by way of the canary lane.
func (p *planner) detours() bool {
	// A dead stable has no use for that lane, and a canary has.
	if p.canaryRuns() && p.revisions[p.stable].ready == 0 {
		return false
	}
	for i := range p.lanes {
		l, selected := &p.lanes[i], p.selects[i]
		if l.Role == Stable && l.targetGroup && l.steered && !p.want.Unpinned && !p.switched &&
			selected >= 0 && selected != p.stable && p.revisions[selected].ready > 0 {
			return true
		}
	}
	return false
}

// standIn returns a revision that serves because stable is dead and cannot take that
// traffic back. It does so from the stable lane, out of the canary's way.
func (p *planner) standIn() int {
	if !p.canaryRuns() || p.revisions[p.stable].ready > 0 {
		return nothing
	}
	for i := range p.lanes {
		for j := range p.revisions {
			if l := &p.lanes[i]; l.steered && j != p.canary && p.revisions[j].Origin == Own && p.available(j) > 0 && p.reaches(i, j) {
				return j
			}
		}
	}
	return nothing
}

// clearsWay reports whether the stable lane can leave a third revision only by being
// unpinned. The canary and the retiring revisions must then do without pods.
func (p *planner) clearsWay() bool {
	if !p.switched || p.wantsSwitch() || p.available(p.stable) == 0 {
		return false
	}
	for i := range p.lanes {
		if isStable(&p.lanes[i]) && p.selects[i] != p.stable && p.selects[i] != p.canary && p.mustUnpinFirst(i, p.stable) {
			return true
		}
	}
	return false
}

// owner returns the revision whose traffic a lane other than the stable one
// should carry, and its weight. It returns nothing for a lane that should idle.
func (p *planner) owner(l *lane) (revision int, weight int32) {
	switch {
	case l.Role == Canary && p.detours():
		return p.stable, p.want.Total
	case l.Role == Canary && p.canaryRuns() && !p.clearsWay():
		return p.canary, p.want.Canary.Weight
	case l.Role.IsArm() && l.Role != "":
		for _, arm := range p.want.Arms {
			if arm.Role == l.Role {
				return p.find(arm.Hash), arm.Weight
			}
		}
	}
	return nothing, 0
}

// serves reports whether a lane selects its owner, which has a ready pod.
func (p *planner) serves(i int) bool {
	owner, _ := p.owner(&p.lanes[i])
	return owner != nothing && p.selects[i] == owner && p.behind(i) > 0 && !p.lanes[i].Missing
}

// pin returns what a lane should select, or nothing if it should go.
func (p *planner) pin(i int) int {
	l, selected := &p.lanes[i], p.selects[i]
	if l.Role == Stable {
		// Without a router the last stable pod can go only after this.
		if p.pooled && p.want.Stable.Pods == 0 && p.canaryRuns() && p.available(p.canary) > 0 {
			return p.canary
		}
		if p.switches(i) {
			return p.canary
		}
		// Pods that have its readiness gate turn ready only once it selects them.
		stable := &p.revisions[p.stable]
		if l.targetGroup && selected != p.stable && stable.ready == 0 && (p.behind(i) == 0 || len(stable.Gated) > 0 && !p.canaryRuns()) {
			return everything
		}
		if standIn := p.standIn(); standIn != nothing && (selected == standIn || selected == everything && l.steered || !l.steered && p.available(p.canary) > 0) {
			return standIn
		}
		return p.stablePin()
	}
	owner, _ := p.owner(l)
	switch {
	case l.Role.IsArm():
		return owner
	case p.isEmptied(l):
		return p.canary
	case p.want.CanaryLane == NotYet && selected != owner && selected != everything:
	case owner != nothing && (p.available(owner) > 0 || selected == owner || l.leadsPods()):
		return owner
	case p.gatedCanary && (owner != nothing || selected != p.stable && p.available(p.stable) == 0):
		return everything
	// A revision that has yet to earn a lane may be gated by either.
	case l.Alternates && !l.unmanaged && (!p.want.Unpinned || p.available(p.stable) > 0):
		return selected
	}
	return p.stablePin()
}

// isEmptied reports whether a lane that no route names is to select a canary without pods.
func (p *planner) isEmptied(l *lane) bool {
	return p.want.CanaryLane == WithoutPods && l.Role == Canary && !l.routed && p.canary != nothing && !p.canaryRuns() && !p.revisions[p.canary].absent
}

// leadsPods reports whether the lane is pointed before its pods exist, so
// that their readiness gates can pass.
func (l *lane) leadsPods() bool { return l.targetGroup && !l.unmanaged && l.Role != Stable }
