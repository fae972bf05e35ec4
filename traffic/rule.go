package traffic

import (
	"slices"
	"time"
)

// One rule admits every change of a lane, a route or a pod count: on every route,
// and for every mix of values that a proxy may hold, no harm grows. Pods die by
// themselves, so it asks for "no worse" and not for "good". harm.go has the harms.

// move is one change of a world. It sets one of lane, route and pods.
type move struct {
	lane  *laneChange
	route *routeChange
	// pods are the groups afterwards. New pods count as ready.
	pods []group
	// asIf, if set, are the groups to judge by beforehand.
	asIf []group
	// evicts says that the pods which go are replaced, so that they may use the slack.
	evicts bool
	// mayExpose leaves exposure out, as for requests that go by weights which have been admitted.
	mayExpose bool
	// inTurn says that every withdrawn revision is losing its pods, so that only their sum counts.
	inTurn bool
	// retreat says that the move carries out an abort, which waits for no guess.
	retreat bool
}

type laneChange struct {
	lane int
	pin  groupSet
}

type routeChange struct{ from, to split }

// refusal is the harm that a move would do.
type refusal struct {
	harm
	// span is that of the proxies which could come to it. Its until is zero if time alone
	// does not end them.
	span
}

// admit returns nil if a move is safe now. Otherwise it returns the refusal that ends last.
func (w *world) admit(m move) *refusal {
	if w.replicas == 0 {
		return nil
	}
	t := newTrial(w, m)
	if h := w.drainsPool(t.before.groups, t.after.groups, m.evicts); h.kind != harmless {
		return &refusal{harm: h}
	}
	// A proxy that lags is no reason to leave requests unanswered at the others.
	routes := t.routes()
	rescued := slices.ContainsFunc(routes, t.rescues)
	t.skipsGuesses = m.retreat || rescued
	// What cannot be read may never be, so a cure by a lane or a route trusts the other lanes.
	t.skipsUnread = w.unread && m.pods == nil && (w.redirects(m, epsilon) || w.endsOverload(m))
	// Proxies that get no changes would go on sending to pods that go, so only an abort takes those.
	t.skipsOverdue = w.urgent && (m.pods == nil || m.asIf != nil || m.retreat)
	for _, route := range routes {
		if t.counts(route.span) && (m.lane == nil || route.value.sendsTo(m.lane.lane)) {
			t.rescued = rescued && (!route.isLive() || t.rescues(route))
			t.take(route.value)
			t.tryMixes(0, maxStale, refusal{span: route.span})
		}
	}
	return t.refusal
}

// maxStale is how many lanes of one route are taken to be out of date at one proxy.
// Harms of further lanes only add up.
const maxStale = 3

// trial is the work of admit. before and after are one proxy's view of the move.
type trial struct {
	*world
	move          move
	before, after view
	// rescued says that the route in hand loses fewer requests at an up-to-date proxy.
	rescued                                 bool
	skipsGuesses, skipsUnread, skipsOverdue bool
	refusal                                 *refusal
}

// counts reports whether the move has to be safe at a proxy that holds some value.
func (t *trial) counts(held span) bool {
	return (!held.guess || !t.skipsGuesses) && (!held.unread || !t.skipsUnread) && (!held.overdue || !t.skipsOverdue) && (!held.queued || t.move.route == nil)
}

func newTrial(w *world, m move) trial {
	t := trial{world: w, move: m, before: newView(w), after: newView(w)}
	if m.asIf != nil {
		t.before.groups = m.asIf
	}
	if m.pods != nil {
		t.after.groups = m.pods
	}
	if m.lane != nil {
		t.after.lanes[m.lane.lane] = m.lane.pin & w.lanes[m.lane.lane].labels
	}
	return t
}

// take makes a route the one in hand.
func (t *trial) take(route split) {
	if t.before.route, t.after.route = route, route; t.move.route != nil {
		t.after.route = t.move.route.to
	}
}

// routes returns those that the move bears on.
func (t *trial) routes() []maybe[split] {
	if t.move.route != nil {
		return []maybe[split]{{value: t.move.route.from}}
	}
	return t.world.routes
}

// isWeighed reports whether a route is live and has weights. If so, it is followed.
func (t *trial) isWeighed(route maybe[split]) bool {
	if !route.isLive() || route.value.whole == 0 {
		return false
	}
	t.take(route.value)
	t.before.follow()
	t.after.follow()
	return true
}

func (t *trial) rescues(route maybe[split]) bool {
	return t.isWeighed(route) && t.after.lost < t.before.lost-epsilon
}

// tryMixes judges the move at each proxy that is out of date for at most so many of
// the lanes from i on. at says for how long there can be one like that in hand.
func (t *trial) tryMixes(i, stale int, at refusal) {
	if i == len(t.lanes) {
		at.harm = t.compare(&t.before, &t.after, &t.move, t.rescued)
		if last := t.refusal; at.kind != harmless && (last == nil || !last.until.IsZero() && (at.until.IsZero() || at.until.After(last.until))) {
			t.refusal = new(at)
		}
		return
	}
	t.tryMixes(i+1, stale, at)
	if stale == 0 || !t.before.route.sendsTo(i) && !t.after.route.sendsTo(i) {
		return
	}
	lane := &t.lanes[i]
	before, after := t.before.lanes[i], t.after.lanes[i]
	try := func(other span, before, after groupSet) {
		if t.counts(other) {
			t.before.lanes[i], t.after.lanes[i] = before, after
			t.tryMixes(i+1, stale-1, refusal{span: at.and(other)})
		}
	}
	// A proxy that holds an earlier selector has been judged for the moves since.
	moves, pin, heldPins := t.move.lane != nil && t.move.lane.lane == i, lane.pin, lane.held
	if moves {
		pin, heldPins = t.move.lane.pin, nil
	}
	for _, held := range heldPins {
		try(held.span, held.value&lane.labels, held.value&lane.labels)
	}
	for _, labels := range lane.heldLabels {
		try(labels.span, lane.pin&labels.value, pin&labels.value)
		for _, held := range heldPins {
			try(held.and(labels.span), held.value&labels.value, held.value&labels.value)
		}
	}
	for _, known := range lane.known {
		if !t.after.route.direct && (!moves || !lane.listsPods || lane.registers) {
			try(known.span, before&known.value, after&known.value)
		}
	}
	if moves && lane.registers && !t.after.route.direct {
		try(span{}, before, after&before)
	}
	t.before.lanes[i], t.after.lanes[i] = before, after
}

// apply makes an admitted move. What it replaces is held until a time.
func (w *world) apply(m move, until time.Time) {
	switch {
	case m.lane != nil:
		lane := &w.lanes[m.lane.lane]
		lane.pin, lane.held = m.lane.pin, append(lane.held, maybe[groupSet]{lane.pin, span{until: until}})
	case m.route != nil:
		if i := w.indexOf(m.route.from); i >= 0 {
			w.routes[i].until = until
		}
		w.routes = append(w.routes, maybe[split]{value: m.route.to})
	default:
		w.groups = m.pods
	}
}

// sooner takes the zero time for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
