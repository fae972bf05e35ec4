package exhaustive

import (
	"fmt"
	"math"
)

const epsilon = 1e-9

// move is one write.
type move struct {
	kind moveKind
	// of is a lane or a revision. to is a selector, a route's number or a count of pods.
	of, to int
}

type moveKind int

const (
	points moveKind = iota
	routes
	scales
	evicts
)

func (m move) String() string {
	switch m.kind {
	case points:
		return fmt.Sprintf("point lane %d at %s", m.of, nameOf(m.to))
	case routes:
		return fmt.Sprint("route ", routeNumbered(m.to))
	case scales:
		return fmt.Sprintf("scale %s to %d", nameOf(m.of), m.to)
	default:
		return fmt.Sprintf("evict %d", m.to)
	}
}

func (s state) after(m move) state {
	switch m.kind {
	case points:
		return s.pointed(m.of, m.to)
	case routes:
		return s.routed(routeNumbered(m.to))
	case scales:
		return s.scaled(m.of, int8(m.to))
	default:
		s.outdated -= int8(m.to)
		return s.withReady(stable, s.pods[stable].ready-int8(m.to))
	}
}

// proxy is what one proxy sends requests by.
type proxy struct {
	route route
	// reaches has the revisions that each lane reaches.
	reaches [revisions]set
	// warming counts those of the ready pods that are no cover yet.
	ready, warming [revisions]int8
	// missesPods has the lanes that reach less than they select.
	missesPods  set
	needsStable bool
}

// flow is where the requests of a proxy's weighted route end, as parts of 1.
type flow struct {
	lost   float64
	shares [revisions]float64
}

func reachOf(selector int) set { return [...]set{1, 2, 4, 7, 0}[selector] }

func (s *state) upToDate() (p proxy) {
	p.route, p.needsStable = s.route, s.needsStable
	for i := range revisions {
		p.reaches[i], p.ready[i], p.warming[i] = reachOf(int(s.lanes[i].selects))&^set(s.lanes[i].misses), s.pods[i].ready, s.pods[i].warming
	}
	return p
}

func (p *proxy) behind(lane int) (pods int8) {
	for i := range p.reaches[lane].all {
		pods += p.ready[i]
	}
	return pods
}

func (p *proxy) follow() (f flow) {
	if p.needsStable && p.behind(stable) == 0 {
		return flow{lost: 1}
	}
	for lane := range revisions {
		part, pods := float64(max(0, p.route.weight(lane)))/total, p.behind(lane)
		if pods == 0 {
			f.lost += part
			continue
		}
		for i := range p.reaches[lane].all {
			f.shares[i] += part * float64(p.ready[i]) / float64(pods)
		}
	}
	return f
}

func (w *world) allowed(revision int) float64 {
	if revision == stable {
		return 1
	}
	return float64(max(0, w.weights.weight(revision))) / total
}

// needs returns the pods for a share, and how few may do with the slack of one pod.
func (w *world) needs(share float64) (pods, atLeast int8) {
	pods = int8(math.Ceil(float64(w.replicas)*share - epsilon))
	return pods, min(pods, max(1, pods-1, int8(float64(w.replicas-1)*share+epsilon)))
}

// trial judges one move.
type trial struct {
	*world
	move
	// from is the state before the move, and start that before its plan.
	start, from state
	// rescues says that the move gets requests answered at an up-to-date proxy.
	rescues bool
	// hurries says that it need not wait for what a proxy is not known to hold.
	hurries bool
	// trustsLanes says that it lessens a harm, and so takes the selectors as they were read.
	trustsLanes bool
}

// fault says why a move is not safe, or returns "".
func (w *world) fault(start, s state, m move) string {
	to := s.after(m)
	before, after := s.upToDate(), to.upToDate()
	// New pods take requests when they turn ready.
	if m.kind == scales && to.pods[m.of].replicas > s.pods[m.of].replicas {
		before.ready[m.of], after.ready[m.of] = s.pods[m.of].replicas, to.pods[m.of].replicas
	}
	if fault := w.faultOfPool(&s, &to, m); fault != "" {
		return fault
	}
	t := trial{world: w, move: m, start: start, from: s, rescues: w.steering != byPods && after.follow().lost < before.follow().lost-epsilon}
	t.hurries = t.rescues || w.aborted
	switch removesPods := to.sum().ready < s.sum().ready; s.doubt {
	case unread:
		was, is := w.harmOf(s), w.harmOf(to)
		t.trustsLanes = m.kind <= routes && (is.exposed < was.exposed-epsilon || was.severe && !is.severe)
	case frozen:
		if w.aborted && (!removesPods || s.lanes[stable].selects == unpinned) || w.harmOf(start).isAny() && !removesPods {
			t.from = s.since(start)
		}
	case queued:
		if m.kind == routes {
			t.from.lanes = s.since(start).lanes
		}
	default:
	}
	for n := range t.routesHeld().all {
		if m.kind != routes {
			before.route, after.route = routeNumbered(n), routeNumbered(n)
		}
		if fault := t.faultAtMixes(before, after, 0); fault != "" {
			return fault
		}
	}
	if !w.has(usersRoute) || m.kind == routes {
		return ""
	}
	// Requests that are rescued on one route excuse nothing on another.
	before.route, after.route = route{}, route{}
	t.rescues = after.follow().lost < before.follow().lost-epsilon
	return t.faultAtMixes(before, after, 0)
}

func (t *trial) routesHeld() set {
	held := setOf(t.from.route.number())
	if t.kind == routes {
		return held
	}
	if (t.from.doubt == forgotten || t.from.doubt == unread) && !t.hurries && t.steering == byWeights {
		held |= setOf(route{}.number()) | setOf(route{canary: total}.number())
	}
	return held | t.from.heldRoutes
}

// faultAtMixes tries every value that a proxy may have of a lane and of those after it.
func (t *trial) faultAtMixes(before, after proxy, lane int) string {
	if lane == t.lanes {
		return t.faultAt(&before, &after)
	}
	fault := t.faultAtMixes(before, after, lane+1)
	was, is := before.reaches[lane], after.reaches[lane]
	try := func(was, is set) {
		if before.reaches[lane], after.reaches[lane] = was, is; fault == "" {
			fault = t.faultAtMixes(before, after, lane+1)
		}
	}
	held, moves, registers := set(t.from.lanes[lane].held), t.kind == points && t.of == lane, t.isTargetGroup(lane)
	if (t.from.doubt == forgotten || t.from.doubt == unread && !t.trustsLanes) && !t.hurries {
		held = setOf(absent+1) - 1
	}
	l := t.from.lanes[lane]
	for misses := range (set(l.missed) | setOf(int(l.misses))).all {
		pin := int(l.selects)
		if moves {
			pin = t.to
		}
		if misses != int(l.misses) {
			try(reachOf(int(l.selects))&^set(misses), reachOf(pin)&^set(misses))
		}
		for selector := range held.all {
			if !moves {
				try(reachOf(selector)&^set(misses), reachOf(selector)&^set(misses))
			}
		}
	}
	after.missesPods |= setOf(lane)
	for selector := range held.all {
		if registers {
			try(was&reachOf(selector), is&reachOf(selector))
		}
	}
	if moves && registers {
		try(was, is&was)
	}
	// A Service's new selector arrives as a list of pods, and so is not ahead of them.
	if fresh := set(t.from.fresh); fresh != 0 && (registers || !t.hurries && (!moves || t.hasSubsets())) {
		try(was&^fresh, is&^fresh)
	}
	return fault
}

func (w *world) isTargetGroup(lane int) bool {
	return w.has(targetGroups) && (w.steering == byWeights || lane == stable)
}

// faultAt judges the move at one proxy.
func (t *trial) faultAt(before, after *proxy) string {
	for lane := range t.lanes {
		// Only the requests of a route depend on the pods that a proxy knows.
		clients := t.hasOwnClients(lane) && (!after.missesPods.has(lane) || t.steering == byPods || t.steering == bySelector && lane == canary) || lane == canary && after.route.header
		if clients && after.behind(lane) == 0 && (before.behind(lane) > 0 || lane == canary && after.route.header && !before.route.header) {
			return "the clients of a lane lose their last pod"
		}
	}
	if t.steering == byPods {
		return ""
	}
	was, is := before.follow(), after.follow()
	switch {
	case is.lost > was.lost+epsilon:
		return "more requests go unanswered"
	case before.route.header && !after.route.header && before.behind(canary) > 0 && is.lost > epsilon:
		return "the clients of the header route go unanswered"
	case is.lost < was.lost-epsilon, t.rescues:
		return ""
	}
	for i, share := range is.shares {
		needed, atLeast := t.needs(share)
		if t.kind == evicts {
			needed = min(atLeast, max(1, needed-1))
		} else if t.unearned(is) < t.unearned(was)-epsilon {
			needed = atLeast
		}
		load := share / float64(max(1, after.ready[i]))
		cover := after.ready[i] - after.warming[i]
		switch {
		case share > max(was.shares[i], t.allowed(i))+epsilon && !t.makesWay(i, was, is):
			return nameOf(i) + " gets more than it is allowed"
		case cover < needed && load > was.shares[i]/float64(max(1, before.ready[i]))+epsilon && after.ready[i] <= before.ready[i] && !t.relieves(before, was, is, share/max(epsilon, float64(cover))):
			return nameOf(i) + " is overloaded"
		}
	}
	return ""
}

// hasOwnClients reports whether a lane has requests whatever its weight is.
func (w *world) hasOwnClients(lane int) bool {
	switch {
	case w.steering == byPods, w.has(needsStable):
		return true
	case w.isTargetGroup(lane):
		return false
	}
	return lane == canary || lane == stable && w.pods[stable] > 0
}

func (w *world) excess(f flow) (share float64) {
	for i := range f.shares {
		share += max(0, f.shares[i]-w.allowed(i))
	}
	return share
}

// unearned is excess, but for what the steps have given: to lower that is no reason for an overload.
func (t *trial) unearned(f flow) float64 {
	if t.pods[canary] > 0 && t.steering == byWeights {
		var given float64
		for lane := range t.lanes {
			if t.start.lanes[lane].selects == canary {
				given += float64(max(0, t.start.route.weight(lane))) / total
			}
		}
		if f.shares[canary] -= max(0, given-t.allowed(canary)); f.shares[canary] < 0 {
			f.shares[canary] = 0
		}
	}
	if t.lanes > arm && !t.aborted {
		f.shares[arm] = 0
	}
	return t.excess(f)
}

// makesWay reports whether the revision of a busy stable target group takes the canary
// lane's traffic, so that stable can serve from there.
func (t *trial) makesWay(revision int, was, is flow) bool {
	enough := t.replicas
	if t.aborted {
		enough = max(1, enough-1)
	}
	frees := t.kind == routes && t.from.pods[stable].ready >= enough && t.pods[revision] == 0
	return t.has(targetGroups) && int(t.from.lanes[stable].selects) == revision && (frees || t.excess(is) < t.excess(was)+epsilon)
}

// relieves reports whether traffic has left pods that carried as much as load. An arm's do not count.
func (w *world) relieves(before *proxy, was, is flow, load float64) bool {
	for i, share := range was.shares {
		if (i != arm || !w.has(arms)) && is.shares[i] < share-epsilon && share/float64(max(1, before.ready[i])) > load-epsilon {
			return true
		}
	}
	return false
}

// faultOfPool judges the pods as a whole, which some Service may select.
func (w *world) faultOfPool(from, to *state, m move) string {
	was, is := w.poolOf(from), w.poolOf(to)
	floor := w.replicas - w.unavailable
	if m.kind == evicts {
		floor = w.replicas - 1
	}
	switch {
	case to.sum().ready == 0 && from.sum().ready > 0:
		return "the last pod goes"
	case w.steering != byPods:
	case is.ready < min(floor, was.ready), is.available() < min(floor, was.available()):
		return "too few pods are left"
	case is.replicas > max(w.replicas+w.surge, was.replicas):
		return "there are too many pods"
	case m.kind == scales && int8(m.to) > max(w.pods[m.of], from.pods[m.of].replicas) && m.of != stable:
		return nameOf(m.of) + " gets more pods than it is allowed"
	}
	return ""
}

// poolOf leaves out an arm, which only lends a hand.
func (w *world) poolOf(s *state) pods {
	own := *s
	if w.has(arms) {
		own.pods[arm] = pods{}
	}
	return own.sum()
}

func (s *state) sum() (all pods) {
	for _, p := range s.pods {
		all = pods{all.replicas + p.replicas, all.ready + p.ready, all.warming + p.warming}
	}
	return all
}
