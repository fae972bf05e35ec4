package traffic

import (
	"math"
	"slices"
	"time"
)

// epsilon absorbs rounding in shares, which run from 0 to 1.
const epsilon = 1e-9

// world is what the rule judges by. It is plain values, and knows no strategy,
// router or phase.
type world struct {
	groups []group
	lanes  []selection
	// routes has the live ones, and those that a proxy may still hold.
	routes []maybe[split]
	limits
	// urgent says that there is an abort or a harm, whose moves wait for no sign.
	urgent bool
	// unread says that some object cannot be read.
	unread bool
}

// indexOf returns the place of a live route, or -1.
func (w *world) indexOf(route split) int {
	return slices.IndexFunc(w.routes, func(r maybe[split]) bool {
		return r.isLive() && r.value.whole == route.whole && slices.Equal(r.value.legs, route.legs)
	})
}

// limits say how many pods the requests need.
type limits struct {
	// replicas is how many ready pods all the traffic needs.
	replicas int32
	// demand is as many or fewer: traffic does not grow because replicas did.
	demand int32
	// slack is how many pods may be missing in an eviction, or to lessen an exposure.
	slack int32
	// pool is how many available pods must be left, where they share all the traffic.
	pool int32
}

// group is some like pods: a revision, or one ReplicaSet of a workload that rolls.
type group struct {
	// ready pods get requests. Only the available ones count as cover.
	ready, available int32
	// allowed is the share that the group may be given, and earned what it may keep.
	allowed, earned float64
	// minReady, if set, is how many pods are enough for the allowed share.
	minReady int32
	// replicas, if set, is how many such pods have been enough for all the traffic.
	replicas int32
	// roundsDownTo, if set, lets a share be rounded down to whole pods, but to no fewer.
	roundsDownTo int32
	origin       Origin
	// standsIn lets it take what other groups have beyond their allowance, and
	// freesLane any weight, so that the lane which had that is free for stable.
	standsIn, freesLane bool
}

// groupSet has one bit for each index of world.groups.
type groupSet uint64

const (
	maxGroups  = 64
	everyGroup = groupSet(math.MaxUint64)
)

func only(group int) groupSet         { return 1 << group }
func (s groupSet) has(group int) bool { return s&only(group) != 0 }

// readyIn returns the ready pods of some groups.
func (s groupSet) readyIn(groups []group) (pods int32) {
	for i := range groups {
		if s.has(i) {
			pods += groups[i].ready
		}
	}
	return pods
}

// maybe is a value that a proxy may have.
type maybe[T any] struct {
	value T
	span
}

// span is for how long, and why, a proxy may have a value. It is zero for a live one.
type span struct {
	// until is when no proxy has it any more. It is zero for a guess that time does not end.
	until time.Time
	// guess says that it stands for a value that is not known, and unread that this is
	// a selector, while some object cannot be read.
	guess, unread bool
	// overdue says that only a sign keeps it past its time, and queued that a proxy
	// drops it before it takes a later route.
	overdue, queued bool
}

func (s span) isLive() bool { return s.until.IsZero() && !s.guess }

// and returns the span of a proxy that has two values.
func (s span) and(other span) span {
	return span{sooner(s.until, other.until), s.guess || other.guess, s.unread || other.unread, s.overdue || other.overdue, s.queued || other.queued}
}

// selection is the pods that a lane sends its requests to.
type selection struct {
	// pin is what its hash selects, and labels what the rest of its selector does.
	pin, labels groupSet
	// held are the earlier pins, and heldLabels the earlier labels. A proxy may have any
	// pair of them, as a subset's labels are partly its host's.
	held, heldLabels []maybe[groupSet]
	// known are limits to the pods that a proxy can reach, whatever the selector is:
	// it has yet to learn of the others, or to register them.
	known []maybe[groupSet]
	// listsPods says that a proxy gets a new selector as a list of pods, so that
	// known does not limit it. registers says that those must register first.
	listsPods, registers bool
}

func (s *selection) live() groupSet { return s.pin & s.labels }

// split is how a route divides its requests.
type split struct {
	legs []leg
	// whole is the weight of all the requests. With 0, each leg needs only one pod,
	// and exposes nothing: its clients have asked for that lane.
	whole int64
	// direct says that the requests pass no load balancer.
	direct bool
}

type leg struct {
	lane   int
	weight int64
	// needed says that all the route's requests fail while the lane has no pod.
	needed bool
}

func (s split) sendsTo(lane int) bool {
	return slices.ContainsFunc(s.legs, func(l leg) bool { return l.lane == lane })
}

// oneLeg returns the route of some clients of a lane whose number is not known.
func oneLeg(lane int) split { return split{legs: []leg{{lane: lane, weight: 1}}} }

// allTo returns a route that gives one lane all the traffic.
func allTo(lane int) split { return split{legs: oneLeg(lane).legs, whole: 1} }

// divided returns a route that gives the canary lane some weight out of total, and the stable lane the rest.
func divided(stable, canary int, weight, total int64) split {
	return split{legs: []leg{{lane: stable, weight: total - weight}, {lane: canary, weight: weight}}, whole: total}
}

// fewRequestsTo returns a route whose requests count in full wherever they are sent next,
// and are so few that their leaving relieves no pod of the lane.
func fewRequestsTo(lane int) split { return split{legs: oneLeg(lane).legs, whole: math.MaxInt16} }

// Cover returns how many ready pods a revision needs before it may carry
// weight out of total. It rounds up: 3 replicas at 10 of 100 need 1 pod.
// With no replicas or no weight the answer is 0.
func Cover(replicas, weight, total int32) int32 {
	if replicas <= 0 || weight <= 0 || total <= 0 {
		return 0
	}
	return int32((int64(replicas)*int64(min(weight, total)) + int64(total) - 1) / int64(total))
}

// needs returns how many available pods a group needs for a share.
func (g *group) needs(replicas int32, share float64) int32 {
	if g.replicas > 0 {
		replicas = min(replicas, g.replicas)
	}
	pods := int32(math.Ceil(float64(replicas)*share - epsilon))
	if g.roundsDownTo > 0 {
		pods = min(pods, max(g.roundsDownTo, wholePods(replicas, share)))
	}
	if g.minReady > 0 && share <= g.allowed+epsilon {
		return min(pods, g.minReady)
	}
	return pods
}

// needsAtLeast is needs, less the slack: no more pods may be missing than that, and
// no larger a part of the share's pods than the slack is of all.
func (g *group) needsAtLeast(replicas, slack int32, share float64) int32 {
	pods := g.needs(replicas, share)
	return min(pods, max(1, pods-slack, wholePods(replicas-slack, share)))
}

func wholePods(replicas int32, share float64) int32 { return int32(float64(replicas)*share + epsilon) }
