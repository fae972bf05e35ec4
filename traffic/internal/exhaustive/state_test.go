package exhaustive

import (
	"fmt"
	"iter"
	"math/bits"
	"strings"

	"github.com/trafficshift/trafficshift/traffic"
)

// The revisions and, but for old, their lanes. An arm takes the place of old.
const (
	stable = iota
	canary
	old
	revisions
	arm = old
)

// A selector is a revision, or one of these.
const (
	unpinned = revisions + iota
	// absent is a lane that does not exist, or a target group that no route names.
	absent
)

// total is the weight of all the requests.
const total = 4

// set has small numbers.
type set uint64

func setOf(n int) set        { return 1 << n }
func (s set) has(n int) bool { return s&setOf(n) != 0 }

func (s set) all(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
		s &= s - 1
	}
}

// state is a cluster, and what proxies may still hold of it.
type state struct {
	heldRoutes set
	pods       [revisions]pods
	lanes      [revisions]lane
	route      route
	// fresh are the revisions whose first ready pod not every proxy knows.
	fresh uint8
	// outdated is how many of stable's ready pods are to be restarted.
	outdated int8
	doubt    doubt
	// needsStable says that every request fails while the stable lane has no pod.
	needsStable bool
}

// doubt is what is known of the proxies besides the values that they may hold.
type doubt uint8

const (
	// forgotten says that the record was lost, and unread that some object cannot be
	// read. Either way a proxy may hold anything.
	forgotten doubt = iota + 1
	unread
	// frozen says that the settle time has passed, and a sign that nothing has arrived.
	frozen
	// queued says that each proxy takes the lanes' changes before a later route.
	queued
)

func (d doubt) String() string {
	return [...]string{"", ", forgotten", ", unread", ", frozen", ", queued"}[d]
}

type pods struct {
	replicas, ready int8
	// warming is how many of the ready ones are not available yet. They are the first to go.
	warming int8
}

func (p pods) available() int8 { return p.ready - p.warming }

type lane struct {
	// selects is a selector, and held a set of them.
	selects, held uint8
	// misses is the set of revisions that its other labels leave out, and missed a set of such sets.
	misses, missed uint8
}

// route has the weights that stable does not get, and whether a header route is open.
type route struct {
	canary, arm int8
	header      bool
}

func (r route) weight(lane int) int8 {
	return [...]int8{total - max(0, r.canary) - max(0, r.arm), r.canary, r.arm}[lane]
}

// A route's number is its place in a set.
func (r route) number() int {
	n := int(r.canary+1) + (total+2)*int(r.arm+1)
	if r.header {
		return 2*n + 1
	}
	return 2 * n
}

func routeNumbered(n int) route {
	return route{canary: int8(n/2%(total+2)) - 1, arm: int8(n/2/(total+2)) - 1, header: n%2 == 1}
}

func (s state) pointed(i, selector int) state {
	l := &s.lanes[i]
	l.held = (l.held | 1<<l.selects) &^ (1 << selector)
	l.selects = uint8(selector)
	return s
}

func (s state) routed(r route) state {
	if s.route.canary == traffic.Unnamed && r.canary != traffic.Unnamed {
		s.lanes[canary].held |= 1 << absent
	}
	s.heldRoutes = (s.heldRoutes | setOf(s.route.number())) &^ setOf(r.number())
	s.route = r
	return s
}

func (s state) scaled(i int, replicas int8) state {
	s.pods[i].replicas = replicas
	return s.withReady(i, min(replicas, s.pods[i].ready))
}

func (s state) withReady(i int, ready int8) state {
	s.pods[i].warming = max(0, s.pods[i].warming+ready-s.pods[i].ready)
	if s.pods[i].ready = ready; ready == 0 {
		s.fresh &^= 1 << i
	}
	s.outdated = min(s.outdated, s.pods[stable].ready)
	return s
}

// started has the pods ready, but for those of the sick revisions.
func (s state) started(sick set) state {
	for i, p := range s.pods {
		if s.pods[i].warming = 0; !sick.has(i) && p.ready < p.replicas {
			if s.pods[i].ready = p.replicas; p.ready == 0 {
				s.fresh |= 1 << i
			}
		}
	}
	return s
}

// settled has every proxy up to date.
func (s state) settled() state {
	s.heldRoutes, s.fresh, s.doubt = 0, 0, 0
	for i := range s.lanes {
		s.lanes[i].held, s.lanes[i].missed = 0, 0
	}
	return s
}

// corrected has no lane whose labels leave out a revision.
func (s state) corrected() state {
	for i, l := range s.lanes {
		if l.misses != 0 {
			s.lanes[i].misses, s.lanes[i].missed = 0, 1<<l.misses
		}
	}
	return s
}

// since has only the values that proxies have come to hold after an earlier state.
func (s state) since(earlier state) state {
	s.heldRoutes, s.fresh = s.heldRoutes&^earlier.heldRoutes, 0
	for i, l := range earlier.lanes {
		s.lanes[i].held &^= l.held
	}
	return s
}

func nameOf(selector int) string { return [...]string{"stable", "canary", "old", "*", "-"}[selector] }

func (r route) String() string {
	return fmt.Sprintf("%d:%d:%d%s", r.weight(stable), r.canary, r.arm, map[bool]string{true: "+header"}[r.header])
}

func (s state) String() string {
	var text strings.Builder
	for i, p := range s.pods {
		fmt.Fprintf(&text, "%s %d+%d/%d%s, ", nameOf(i), p.available(), p.warming, p.replicas, map[bool]string{true: " fresh"}[set(s.fresh).has(i)])
	}
	for i, l := range s.lanes {
		fmt.Fprintf(&text, "lane %d>%s", i, nameOf(int(l.selects)))
		for selector := range set(l.held).all {
			fmt.Fprintf(&text, " (was %s)", nameOf(selector))
		}
		if l.misses|l.missed != 0 {
			fmt.Fprintf(&text, " less %03b (was one of %b)", l.misses, l.missed)
		}
		text.WriteString(", ")
	}
	fmt.Fprint(&text, s.route)
	for n := range s.heldRoutes.all {
		fmt.Fprintf(&text, " (was %v)", routeNumbered(n))
	}
	fmt.Fprintf(&text, ", %d outdated%s", s.outdated, s.doubt)
	return text.String()
}

// vary yields each of some states with each of its variants.
func vary(states iter.Seq[state], variants func(state) []state) iter.Seq[state] {
	return func(yield func(state) bool) {
		for s := range states {
			for _, variant := range variants(s) {
				if !yield(variant) {
					return
				}
			}
		}
	}
}
