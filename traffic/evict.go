package traffic

import (
	"fmt"
	"slices"
)

// evict allows the outdated pods of one revision to go, as far as the
// allowance for unavailable pods is not in use.
func (p *planner) evict() {
	// A workload that will not shrink must not hold up a restart.
	if p.moving || slices.ContainsFunc(p.plan.Scales, func(s Scale) bool { return p.revisions[p.find(s.Hash)].Origin != Adopted }) {
		return
	}
	slack := p.slack()
	for i := range p.revisions {
		r := &p.revisions[i]
		if r.Outdated == 0 {
			continue
		}
		what := "restarting " + r.Name
		share := p.highestShare(i)
		floor := int32(float64(p.want.Replicas-slack)*share + epsilon)
		// A revision that is sized below its share must still get restarted.
		if r.wanted && share <= r.allowed+epsilon {
			floor = min(floor, p.goal(i)-1)
		}
		if p.hasUnseenClients(i) {
			floor = max(floor, 1)
		}
		pods := min(r.Outdated, slack-p.unavailable(), p.available(i)-floor)
		if p.pooled {
			pods = min(pods, p.pooledReady()-(p.want.Replicas-slack))
		}
		if pods <= 0 || p.partial || r.Available > r.Replicas {
			p.hold(what, fmt.Sprintf("%d of its %d pods are ready, and no more may be missing; continues when others are ready", p.available(i), r.Replicas))
			continue
		}
		// The slack excuses an overload, and nothing graver.
		if h := p.judgeEndpoints(p.live.withReady(i, max(0, p.live.ready[i]-pods))); h.kind > overloads {
			p.hold(what, p.explain(h))
			continue
		}
		at := p.calmAt(nothing)
		// A pod that has replaced another takes its load only once it has registered.
		if p.podsRegister() {
			at = later(at, r.LastReady.Add(p.targetGroupSettle))
		}
		if pods >= p.live.ready[i] {
			at = later(at, p.lastPodGoesAt(i))
		}
		if p.settled(at, what) {
			p.plan.Evictions = []Eviction{{r.Hash, pods}}
		}
		return
	}
}

// unavailable counts the wanted pods that are not ready. A revision with no
// ready pod is left out: it must not keep the others from restarting.
func (p *planner) unavailable() (pods int32) {
	for i := range p.revisions {
		if r, ready := &p.revisions[i], p.available(i); r.wanted && ready > 0 {
			pods += r.Replicas - ready
		}
	}
	return pods
}

// needsLastPod reports whether requests would be lost with a revision's pods.
func (p *planner) needsLastPod(i int) bool {
	return p.hasUnseenClients(i) || p.judgeEndpoints(p.live.withReady(i, 0)).kind == drops
}

// hasUnseenClients reports whether requests that no route shows may depend on a
// revision: those to the stable lane, or to a Service that selects every revision.
func (p *planner) hasUnseenClients(i int) bool { return p.hasLastPods(i) || p.behindStableLane(i) }
