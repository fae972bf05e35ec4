package traffic

import (
	"fmt"
	"time"
)

// retire shrinks a revision that is no longer wanted, after its delay.
func (p *planner) retire(i int) {
	r := &p.revisions[i]
	delayed := r.retiring.Delay > 0 && r.Replicas > r.retiring.Pods && p.revisions[i].ready > 0 && p.want.Replicas > 0
	switch {
	case p.staysReachable(i), p.clearsWay() && !p.behindStableLane(i):
		p.shrink(i, 0)
	case !delayed:
		p.shrink(i, r.retiring.Pods)
	case p.unread != "":
	case p.laneTo(i) != nil:
		p.keepServing(i)
	case r.ScaleDownAt.IsZero():
		// Stored times have whole seconds, and the delay is a minimum.
		r.ScaleDownAt = p.now.Add(r.retiring.Delay + time.Second - 1).Truncate(time.Second)
		p.scale(i, r.Replicas, r.ScaleDownAt, fmt.Sprintf("keep %s for %s: its last traffic has left", r.Name, r.retiring.Delay))
		fallthrough
	case p.now.Before(r.ScaleDownAt):
		p.wait(p.onRevision(i, ""), WaitScaleDownDelay, r.ScaleDownAt, r.Name+" keeps its pods until its scale-down delay ends")
	default:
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
		p.hold(p.onRevision(i, "shrinking "+r.Name), p.stillSends(i))
	}
}

// laneTo returns a lane with traffic that selects a revision, or did before
// this plan. It returns nil if there is none. An unpinned lane that is not ours will never leave.
func (p *planner) laneTo(revision int) *lane {
	for i := range p.lanes {
		l, selected := &p.lanes[i], p.selects[i]
		if l.carries() && (selected == revision || selected == everything && !l.other || l.Hash == p.revisions[revision].Hash) {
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

// staysReachable reports whether a revision that is to have no traffic is behind a stable
// lane that is not going to be pinned now, so that only its pods can be taken from it.
func (p *planner) staysReachable(revision int) bool {
	for i := range p.lanes {
		if isStable(&p.lanes[i]) && p.selects[i] == everything && p.reaches(i, revision) {
			return p.want.Aborted && p.pin(i) == everything || p.stuck && p.lanes[i].steered && p.world.groups[revision].earned == 0
		}
	}
	return false
}

// abortsByPods reports whether an abort has no router to go by, and knows its
// Services. One that is missing or wrong must not keep the canary's pods serving.
func (p *planner) abortsByPods() bool {
	return p.pooled && p.want.Aborted && p.canary != nothing && (len(p.lanes) > 0 || p.unread == "") && !p.overcounted
}

// retreatsByPods reports whether only the loss of a revision's pods can carry out an abort.
func (p *planner) retreatsByPods(i int) bool {
	return i == p.canary && p.abortsByPods() || p.want.Aborted && i != p.stable && p.staysReachable(i) && !p.overcounted
}

// shrink takes pods from a revision, as far toward goal as the rule will admit.
func (p *planner) shrink(i int, goal int32) {
	r := &p.revisions[i]
	if goal >= r.Replicas {
		return
	}
	what := p.onRevision(i, "shrinking "+r.Name)
	if p.overcounted {
		p.hold(what, p.unread) // Pods that only look gone would go for real.
		return
	}
	less := func(pods int64) move { return p.shrinkTo(i, min(r.ready, r.Replicas-int32(pods))) }
	kept, why := p.awaited(i)
	most := int64(r.Replicas - max(goal, kept))
	pods := p.furthest(most, less, isAdmittedInTime)
	switch {
	// While traffic moves, the reason would be out of date at once.
	case pods == 0 && p.moving:
		return
	case most <= 0:
		p.hold(what, why)
		return
	case pods == 0:
		p.admits(less(1), what)
		return
	case r.Origin == Own && (i == p.canary || p.pooled):
		p.plan.Reached = false
	}
	if !p.try(less(pods), what) {
		return
	}
	left, reason := r.Replicas-int32(pods), "no traffic needs them"
	if r.ready = min(r.ready, left); left > 0 {
		reason = "the rest cover its traffic"
	}
	p.scale(i, left, time.Time{}, fmt.Sprintf("shrink %s from %d to %d pods: %s", r.Name, r.Replicas, left, reason))
}

// shrinkTo returns the move that leaves a revision so many ready pods.
func (p *planner) shrinkTo(i int, ready int32) move {
	retreat := p.retreatsByPods(i)
	// No lane can be pinned to a workload that rolls.
	return move{pods: p.withReady(i, ready), retreat: retreat, inTurn: retreat && len(p.revisions[p.stable].Parts) > 0}
}

// restsOnUnreadyPods reports whether a revision could not be shrunk so far if all its pods were
// ready. They may be by now, so that write has to depend on the revision as it was read.
func (p *planner) restsOnUnreadyPods(i int, replicas int32) bool {
	r := &p.revisions[i]
	if r.Ready >= r.Replicas {
		return false
	}
	m := p.shrinkTo(i, replicas)
	m.asIf = p.withReady(i, r.Replicas)
	return p.world.admit(m) != nil
}

// awaited returns how many pods a revision keeps, ready or not, because traffic waits for them.
func (p *planner) awaited(i int) (pods int32, why string) {
	if r := &p.revisions[i]; p.pooled && r.wanted && r.Origin != Experimental {
		return p.world.pool - pooled(p.world.groups).available + p.available(i), drainedPool
	}
	return p.needs(i, p.awaitedShare(i)), p.stillSends(i)
}
