package traffic

// harm is what a move would do wrong. The zero value is none.
type harm struct {
	kind harmKind
	// group would have a share. Both are unset for unanswered and drained.
	group int
	share float64
}

type harmKind int

const (
	harmless harmKind = iota
	// unanswered requests reach no ready pod.
	unanswered
	// exposed is a group that gets more than it is allowed.
	exposed
	// overloaded is a group whose pods do not cover its share, and get busier.
	overloaded
	// drained is a pool with too few pods.
	drained
)

// view is one route at one proxy.
type view struct {
	route  split
	lanes  []groupSet
	groups []group
	// follow sets each group's part of the requests, and the part that is unanswered.
	shares []float64
	lost   float64
}

func newView(w *world) view {
	v := view{lanes: make([]groupSet, len(w.lanes)), groups: w.groups, shares: make([]float64, len(w.groups))}
	for i := range w.lanes {
		v.lanes[i] = w.lanes[i].live()
	}
	return v
}

// follow has each lane spread its part evenly over the ready pods that it reaches.
func (v *view) follow() {
	clear(v.shares)
	v.lost = 0
	for _, leg := range v.route.legs {
		part, pods := float64(leg.weight)/float64(max(1, v.route.whole)), v.lanes[leg.lane].readyIn(v.groups)
		if pods == 0 {
			if v.lost += part; leg.needed {
				v.lost++
			}
			continue
		}
		for i := range v.groups {
			if v.lanes[leg.lane].has(i) {
				v.shares[i] += part * float64(v.groups[i].ready) / float64(pods)
			}
		}
	}
	if v.route.whole > 0 {
		v.lost = min(1, v.lost)
	}
}

// load returns the share that each of a group's ready pods carries.
func (v *view) load(i int) float64 { return v.shares[i] / float64(max(1, v.groups[i].ready)) }

// halfPercent is how far a share may be above its weight, and still round to it.
const halfPercent = 0.005

// excess returns the share that the groups have beyond what they have earned.
func (v *view) excess() (share float64) {
	for i := range v.groups {
		if earned := v.groups[i].earned; earned == 0 || v.shares[i] > earned+halfPercent {
			share += v.shares[i] - earned
		}
	}
	return share
}

// beyondAllowance is excess, by what the groups may be given.
func (v *view) beyondAllowance() (share float64) {
	for i := range v.groups {
		share += max(0, v.shares[i]-v.groups[i].allowed)
	}
	return share
}

// compare returns a harm that a move makes grow on one route at one proxy. There
// are two trades: fewer unanswered requests may cost anything, and less exposure
// may cost overload within the slack. rescued says that the first has been made.
func (l *limits) compare(before, after *view, m *move, rescued bool) harm {
	before.follow()
	after.follow()
	switch {
	case after.lost > before.lost+epsilon:
		return harm{kind: unanswered}
	case after.lost < before.lost-epsilon, rescued, before.route.whole == 0, after.route.whole == 0:
		return harm{}
	}
	goesFirst := m.inTurn && after.beyondAllowance() < before.beyondAllowance()-epsilon
	for i, share := range after.shares {
		g := &after.groups[i]
		makesWay := m.mayExpose || goesFirst || g.freesLane && m.route != nil || g.standsIn && after.beyondAllowance() < before.beyondAllowance()+epsilon
		if share > max(before.shares[i], g.allowed)+epsilon && !makesWay {
			return harm{exposed, i, share}
		}
	}
	lessExposed := after.excess() < before.excess()-epsilon
	for i, share := range after.shares {
		g := &after.groups[i]
		needed := g.needs(l.replicas, share)
		switch {
		case m.evicts:
			// A group that is small on purpose must get restarted too.
			needed = min(g.needsAtLeast(l.replicas, l.slack, share), max(1, needed-1))
		case lessExposed:
			needed = g.needsAtLeast(l.demand, l.slack, share)
		}
		busier := after.load(i) > before.load(i)+epsilon && g.ready <= before.groups[i].ready
		if busier && g.available < needed && !relieves(before, after, share/max(epsilon, float64(g.available))) {
			return harm{overloaded, i, share}
		}
	}
	return harm{}
}

// relieves reports whether traffic leaves pods that carried as much as load. An
// arm or a workload may be small on purpose, and is left only as covered.
func relieves(before, after *view, load float64) bool {
	for i := range before.groups {
		if before.groups[i].origin == Own && after.shares[i] < before.shares[i]-epsilon && before.load(i) > load-epsilon {
			return true
		}
	}
	return false
}

// drainsPool is the overload of pods that share all the traffic. Arms only lend a hand.
func (l *limits) drainsPool(before, after []group, evicts bool) harm {
	needed := l.pool
	if evicts {
		needed = min(needed, l.replicas-l.slack)
	}
	was, is := pooled(before), pooled(after)
	if is.available < min(needed, was.available) || is.ready < min(needed, was.ready) {
		return harm{kind: drained}
	}
	return harm{}
}

func pooled(groups []group) (all group) {
	for i := range groups {
		if groups[i].origin != Experimental {
			all.ready, all.available = all.ready+groups[i].ready, all.available+groups[i].available
		}
	}
	return all
}
