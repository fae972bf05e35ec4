package traffic

import "slices"

// With sick pods, every move toward the want may be refused while another would get
// requests answered, end a severe overload, or take traffic from a revision that should
// not have it. Each such cure leaves less harm, and so no later move undoes it.

// worthwhile is the part of the requests that a change of a selector must take from a
// revision. A smaller gain would not pay for the wait that it starts.
const worthwhile = 0.1

// hasHarm reports whether anything is wrong at a proxy that is up to date.
func (w *world) hasHarm() bool {
	live := newView(w)
	return slices.ContainsFunc(w.routes, func(route maybe[split]) bool {
		live.route = route.value
		live.follow()
		return route.isLive() && live.route.whole > 0 && (live.lost+live.beyondAllowance() > epsilon || w.farShort(&live) != 0)
	})
}

// redirects reports whether a move gets requests answered, or takes more than some share
// from groups that should not have it.
func (w *world) redirects(m move, share float64) bool {
	return w.onSomeRoute(m, func(before, after *view) bool {
		return after.lost < before.lost-epsilon || after.beyondAllowance() < before.beyondAllowance()-share
	})
}

func (w *world) endsOverload(m move) bool {
	return w.onSomeRoute(m, func(before, after *view) bool { return w.farShort(before) != 0 && w.farShort(after) == 0 })
}

// overloads reports whether a move would be refused for that at a proxy that is up to date, whatever it exposes.
func (w *world) overloads(m move) bool {
	m.mayExpose = true
	return w.onSomeRoute(m, func(before, after *view) bool { return w.compare(before, after, &m, false).kind == overloaded })
}

// mayCure reports whether the rule's answer passes a test, and the move neither gives a group
// more than it is allowed nor just passes an overload on.
func (w *world) mayCure(m move, passes func(*refusal) bool) bool {
	trades := func(before, after *view) bool {
		for i, share := range after.shares {
			if share > max(before.shares[i], after.groups[i].allowed)+epsilon {
				return true
			}
		}
		return w.farShort(after)&^w.farShort(before) != 0 && after.lost+after.beyondAllowance() > before.lost+before.beyondAllowance()-epsilon
	}
	return !w.onSomeRoute(m, trades) && passes(w.admit(m))
}

func (w *world) onSomeRoute(m move, holds func(before, after *view) bool) bool {
	t := newTrial(w, m)
	return slices.ContainsFunc(t.routes(), func(route maybe[split]) bool { return t.isWeighed(route) && holds(&t.before, &t.after) })
}

// farShort returns the groups that lack more than the slack of the pods for their shares.
func (l *limits) farShort(v *view) (groups groupSet) {
	for i, share := range v.shares {
		g := v.groups[i]
		if g.roundsDownTo = 0; g.ready+l.slack < g.needs(l.demand, share) {
			groups |= only(i)
		}
	}
	return groups
}

// needsCure reports whether the moves toward the want have come to a stop, and left some harm.
func (p *planner) needsCure() bool {
	return !p.moving && !p.settling && !p.pooled && p.want.Replicas > 0 && p.unread == "" && p.world.hasHarm() &&
		(!p.want.PodsOnly || p.unanswered().Reason != "")
}

// cureLane returns the first change of a selector that cures. Only stable may have the stable lane to itself.
func (p *planner) cureLane() []LaneMove {
	for i := range p.lanes {
		l := &p.lanes[i]
		for _, pin := range [...]int{p.stable, p.canary, everything} {
			selects := everyGroup
			switch {
			case !l.steered && !l.needed || l.Role.IsArm() || l.Missing || pin == nothing || pin == p.selects[i] || pin == p.canary && isStable(l) && !p.wantsSwitch():
				continue
			// Who switches asks for one revision at a time.
			case pin == everything && p.switched, pin != everything && (p.available(pin) == 0 || p.revisions[pin].Mixed || pin == p.stable && p.want.Unpinned):
				continue
			case pin != everything:
				selects = p.revisions[pin].groups
			}
			if m := (move{lane: &laneChange{i, selects}}); (p.world.redirects(m, worthwhile) || pin == everything && p.keepsOutPods(i)) && p.world.mayCure(m, isAdmittedInTime) {
				if written, admitted := p.moveLane(i, pin, "no one revision can carry its traffic"); admitted {
					return []LaneMove{p.announce(i, written)}
				}
			}
		}
	}
	return nil
}

// keepsOutPods reports whether the canary can have no pod while a busy target group selects another revision.
func (p *planner) keepsOutPods(i int) bool {
	l := &p.lanes[i]
	owner, _ := p.owner(l)
	return owner != nothing && owner == p.canary && l.leadsPods() && p.selects[i] != owner && !p.revisions[owner].absent
}

// cure moves as much weight as it may between the first two lanes for which that cures.
func (s *shift) cure() {
	lanes := s.live.router.lanes
	for from, weight := range s.next {
		for to := range s.next {
			if to == from || weight <= 0 || s.lanes[lanes[to]].Role.IsArm() || s.lanes[lanes[to]].unregistered || s.behind(lanes[to]) == 0 || s.live.route.Leaving && to != s.live.router.stable {
				continue
			}
			moved := func(n int64) []int64 {
				weights := slices.Clone(s.next)
				weights[from], weights[to] = weight-n, max(0, weights[to])+n
				return weights
			}
			part := func(n int64) move { return move{route: &routeChange{s.with(s.next).split(), s.with(moved(n)).split()}} }
			// One that only time holds up is tried too, so that a plan follows when it may be made.
			for _, passes := range [...]func(*refusal) bool{isAdmitted, isAdmittedInTime} {
				n := largest(weight, func(n int64) bool { return s.world.mayCure(part(n), passes) })
				cures := n > 0 && (s.world.redirects(part(n), epsilon) || s.world.endsOverload(part(n)) || s.frees(lanes[from], lanes[to]))
				if cures && s.try(part(n), s.lanes[lanes[to]].action("moving traffic to "+s.lanes[lanes[to]].ID.String())) {
					s.next = moved(n)
					return
				}
			}
		}
	}
}

// frees reports whether a lane has to give its weight to another before it can be repointed.
func (p *planner) frees(from, to int) bool {
	if isStable(&p.lanes[from]) {
		return p.selects[from] == p.selects[to] && p.selects[from] != p.stablePin() && p.available(p.stable) > 0 && !p.detours()
	}
	return isStable(&p.lanes[to]) && !p.serves(from) && p.standIn() != nothing
}
