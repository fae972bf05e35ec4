package traffic

import (
	"fmt"
	"slices"
	"time"
)

// evict allows the outdated pods of one revision to go, as far as the
// allowance for unavailable pods is not in use.
func (p *planner) evict() {
	// A workload that will not shrink must not hold up a restart.
	if p.moving || slices.ContainsFunc(p.plan.Scales, func(s Scale) bool { return p.revisions[p.find(s.Hash)].Origin != Adopted }) {
		return
	}
	for i := range p.revisions {
		r := &p.revisions[i]
		if r.Outdated == 0 {
			continue
		}
		what := p.onRevision(i, "restarting "+r.Name)
		less := func(pods int64) move {
			groups := p.withReady(i, r.ready-int32(pods))
			// A threshold lets traffic come early. It is no leave to take pods away.
			if i == p.canary && groups[i].minReady > 0 {
				groups[i].minReady = max(groups[i].minReady, r.target.Pods)
			}
			return move{pods: groups, evicts: true}
		}
		pods := p.furthest(int64(min(r.Outdated, r.ready, p.world.slack-p.unavailable())), less, isAdmittedInTime)
		if pods == 0 || p.unread != "" || r.Available > r.Replicas {
			p.hold(what.lacking(r, p.available(i), r.Replicas), fmt.Sprintf("%d of its %d pods are ready, and no more may be missing; continues when others are ready", p.available(i), r.Replicas))
			continue
		}
		// A pod that has replaced another takes its load only once it has registered.
		if (!p.podsRegister || p.settled(r.LastReady.Add(p.targetGroupSettle), what)) && p.try(less(pods), what) {
			p.plan.Evictions = []Eviction{{r.Hash, int32(pods)}}
		}
		return
	}
}

// unavailable counts the wanted pods that are not ready. A revision with no
// ready pod is left out: it must not keep the others from restarting.
func (p *planner) unavailable() (pods int32) {
	for i := range p.revisions {
		if r, ready := &p.revisions[i], p.available(i); r.wanted && r.ready > 0 {
			pods += r.Replicas - ready
		}
	}
	return pods
}

// needsLastPod reports whether requests would be lost with a revision's pods.
func (p *planner) needsLastPod(i int) bool {
	refused := p.world.admit(move{pods: p.withReady(i, 0), evicts: true})
	return !isAdmittedInTime(refused) && refused.kind != drained && !refused.guess
}

// findStranded finds the pods that have had the time to register, and may have the gate of a
// target group which has left them. Their replacements get only the gates that can pass.
func (p *planner) findStranded() {
	for i := range p.revisions {
		r := &p.revisions[i]
		if !r.wanted || len(r.Gated) == 0 {
			continue
		}
		left := p.leftAt(i)
		for _, pod := range r.Gated {
			switch due := pod.Since.Add(p.targetGroupSettle); {
			case !pod.Created.Before(left):
			case p.now.Before(due):
				p.wait(p.onRevision(i, ""), WaitPods, due, "a pod of "+r.Name+" has not passed its readiness gate; continues when it has, or has been replaced")
			default:
				p.plan.Stranded = append(p.plan.Stranded, pod.Name)
			}
		}
	}
}

// leftAt returns the time from which a revision's new pods get no gate of a lane that selects another.
func (p *planner) leftAt(revision int) (at time.Time) {
	for i := range p.lanes {
		if l := &p.lanes[i]; l.targetGroup && !p.reaches(i, revision) {
			at = later(at, l.history.since.Add(p.settle))
		}
	}
	return at.Truncate(time.Second) // as a pod's times are
}
