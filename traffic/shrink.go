package traffic

import (
	"fmt"
	"sort"
	"time"
)

// retire shrinks a revision that is no longer wanted, after its delay.
func (p *planner) retire(i int) {
	r := &p.revisions[i]
	delayed := r.retiring.Delay > 0 && r.Replicas > r.retiring.Pods && p.live.ready[i] > 0 && p.want.Replicas > 0
	switch {
	case !delayed, p.want.Aborted && p.staysReachable(i):
		p.shrink(i, r.retiring.Pods)
	case p.partial:
	case p.laneTo(i) != nil:
		p.keepServing(i)
	case r.ScaleDownAt.IsZero():
		// Stored times have whole seconds, and the delay is a minimum.
		r.ScaleDownAt = p.now.Add(r.retiring.Delay + time.Second - 1).Truncate(time.Second)
		p.scale(i, r.Replicas, r.ScaleDownAt, fmt.Sprintf("keep %s for %s: its last traffic has left", r.Name, r.retiring.Delay))
		fallthrough
	case p.now.Before(r.ScaleDownAt):
		p.wait(WaitScaleDownDelay, r.ScaleDownAt, r.Name+" keeps its pods until its scale-down delay ends")
	case p.leftStableLane(i):
		p.shrink(i, r.retiring.Pods)
	}
}

// keepServing looks after a retiring revision whose delay has not begun.
func (p *planner) keepServing(i int) {
	switch r := &p.revisions[i]; {
	case !r.ScaleDownAt.IsZero():
		p.scale(i, r.Replicas, time.Time{}, "keep "+r.Name+": it has traffic again")
	case r.retiring.ShrinkWithTraffic && r.Replicas > 1:
		p.shrink(i, max(1, r.retiring.Pods))
	case !p.moving:
		p.hold("shrinking "+r.Name, p.stillSends(i))
	}
}

// laneTo returns a lane with traffic that selects a revision, or did before
// this plan. It returns nil if there is none.
func (p *planner) laneTo(revision int) *lane {
	for i := range p.lanes {
		l, selected := &p.lanes[i], p.live.selects[i]
		if l.carries() && (selected == revision || selected == everything || l.Hash == p.revisions[revision].Hash) {
			return l
		}
	}
	return nil
}

// stillSends says which lane a revision has to keep its pods for.
func (p *planner) stillSends(revision int) string {
	switch l := p.laneTo(revision); {
	case l == nil:
		return "requests would reach no other pod; continues when another is ready"
	case l.steered:
		return l.ID.String() + " sends it a share of the traffic; continues when that has moved"
	case l.sticky:
		return l.ID.String() + " selects it, and has sticky clients; continues when the routes no longer name that lane"
	default:
		return l.ID.String() + " selects it, and gets requests whatever the weights are; continues when that lane is repointed"
	}
}

func (p *planner) shrink(i int, goal int32) {
	r := &p.revisions[i]
	if goal >= r.Replicas {
		return
	}
	what := "shrinking " + r.Name
	floor, why := p.floor(i, goal)
	if floor >= r.Replicas {
		// While traffic moves, the reason would be out of date at once.
		if !p.moving {
			p.hold(what, why)
		}
		return
	}
	if r.Origin == Own && (i == p.canary || p.pooled) {
		p.plan.Reached = false
	}
	if floor < p.live.ready[i] && p.want.Replicas > 0 && (p.moving && !p.outOfReach(i) || !p.settled(p.calmAt(nothing), what)) {
		return
	}
	if floor == 0 && p.live.ready[i] > 0 && !p.settled(p.lastPodGoesAt(i), what) {
		return
	}
	p.live = p.live.withReady(i, min(floor, p.live.ready[i]))
	reason := "no traffic needs them"
	if floor > 0 {
		reason = "the rest cover its traffic"
	}
	p.scale(i, floor, time.Time{}, fmt.Sprintf("shrink %s from %d to %d pods: %s", r.Name, r.Replicas, floor, reason))
}

// outOfReach reports whether every lane has settled away from a revision, so that
// no move of this plan can send it a request.
func (p *planner) outOfReach(revision int) bool {
	if p.partial || p.pooled || p.revisions[revision].Origin == Experimental {
		return false
	}
	for i := range p.lanes {
		if selected := p.live.selects[i]; selected == revision || selected == everything || p.now.Before(p.lanes[i].settleAt) {
			return false
		}
	}
	return true
}

// lastPodGoesAt returns when no client is left to a revision that has no traffic.
// Any Service may have clients that no route shows.
func (p *planner) lastPodGoesAt(i int) time.Time {
	at := later(p.replacedAt(i), p.stableLaneSeenAt())
	for j := range p.lanes {
		if l := &p.lanes[j]; l.Role == Canary && l.ID.Service != "" && p.want.Replicas > 0 {
			at = later(at, l.seenAt)
		}
	}
	return at
}

// floor returns the fewest pods, no fewer than goal, that a revision can be
// left with, and why it is not fewer.
func (p *planner) floor(i int, goal int32) (floor int32, why string) {
	r, ready := &p.revisions[i], p.live.ready[i]
	floor = goal
	atLeast := func(pods int32, because string) {
		if pods > floor {
			floor, why = pods, because
		}
	}
	if p.partial && !p.losesPodsWhateverIsUnknown(i) {
		atLeast(p.want.Replicas, p.whyPartial())
	}
	// Pods that are not ready stay too while traffic waits for them.
	atLeast(p.needs(i, p.pinnedShare(i)), p.stillSends(i))
	if p.pooled && r.Origin != Experimental {
		missing := p.want.Replicas - p.want.MaxUnavailable - p.pooledReady() + p.available(i)
		if !r.wanted {
			missing = min(missing, ready)
		}
		atLeast(missing, "maxUnavailable leaves no room; continues when other pods are ready")
	}
	if ready > 0 && p.hasLastPods(i) {
		atLeast(1, "it has the last ready pod; continues when another is ready")
	}
	if floor < ready {
		safe := sort.Search(int(ready-floor), func(n int) bool {
			return p.judgeEndpoints(p.live.withReady(i, floor+int32(n))).kind == harmless
		})
		atLeast(floor+int32(safe), p.stillSends(i))
	}
	return floor, why
}

// losesPodsWhateverIsUnknown reports whether only the loss of a revision's pods
// can carry out an abort, and no router may be sending to them.
func (p *planner) losesPodsWhateverIsUnknown(i int) bool {
	if p.switched {
		return p.want.Aborted && i != p.stable && p.staysReachable(i) && !p.overcounted
	}
	return i == p.canary && p.abortsByPods()
}

// abortsByPods reports whether an abort has no router to go by, and knows its
// Services. One that is missing or wrong must not keep the canary's pods serving.
func (p *planner) abortsByPods() bool {
	return p.pooled && p.want.Aborted && p.canary != nothing && len(p.lanes) > 0 && !p.overcounted
}

// pinnedShare is highestShare by way of the lanes that name the revision.
func (p *planner) pinnedShare(revision int) (share float64) {
	for f := range p.flows {
		share = max(share, f.pinnedShare(revision))
	}
	return share
}

// hasLastPods reports whether no other revision could serve the Services that
// select them all, which are not in the picture.
func (p *planner) hasLastPods(i int) bool {
	switch {
	case p.want.Replicas == 0 || p.acceptsOutage():
		return false
	case p.revisions[i].Origin == Experimental:
		return p.live.total == p.live.ready[i] && (!p.revisions[p.stable].absent || p.want.Stable.Pods > 0)
	}
	return p.pooledReady() == p.available(i)
}

func (p *planner) pooledReady() int32 {
	var ready int32
	for i := range p.revisions {
		if p.revisions[i].Origin != Experimental {
			ready += p.available(i)
		}
	}
	return ready
}
