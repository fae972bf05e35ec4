package traffic

import (
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/patch"
)

// A proxy learns of pods some time after they turn ready, and a load balancer has to
// register them. That matters for the first ones of a revision, or of a workload's part.

func (p *planner) recallPods(r *revision) {
	lag := p.settle
	if p.podsRegister {
		lag = max(lag, p.targetGroupSettle)
	}
	recall := func(h *history, hash string, ready int32) {
		if *h = (history{key: partKey{podsKey, hash}, value: noPods}); ready > 0 {
			h.value = somePods
		}
		if h.recall(p.stored, p.now, lag, func() string { return "" }); ready > 0 {
			p.await(h, Change{Kind: OfPods, Hash: r.Hash, Object: patch.Guard{Object: r.Object}})
		} else {
			h.take("", p.now)
		}
	}
	recall(&r.pods, r.Hash, r.ready)
	// Pods that start before their lack is stored would pass for the old ones. Stable's must
	// not wait for that, unless a move is waiting that would need no further record.
	if r.wanted && r.Replicas == 0 && r.pods.last == somePods {
		p.plan.RecordDue = p.plan.RecordDue || r.Hash != p.want.Stable.Hash || slices.ContainsFunc(p.stored, func(it item) bool { return it.relation == isToBecome })
	}
	// A workload is left out of the picture, and so of the record, while it is to have no pods.
	if r.Origin == Adopted && !r.Mixed && r.pods.last == notKnown && len(p.stored) > 0 && !p.pooled && !p.switched {
		r.pods.hold(noPods, r.pods.since)
	}
	r.partPods = make([]history, len(r.Parts))
	for k, part := range r.Parts {
		recall(&r.partPods[k], part.Hash, part.Ready)
	}
}

// hadNone reports whether some proxy may still know a revision or a part without pods.
func (h *history) hadNone() bool {
	return slices.ContainsFunc(h.held, func(e ended) bool { return e.value == noPods })
}

// HadNoPods reports whether a [Plan.Record] has a revision without a ready pod. An abort then
// needs its [Revision.FirstReady], should no later record get stored.
func HadNoPods(record, hash string) bool {
	for text := range strings.SplitSeq(record, " ") {
		if it, _ := parseItem(text); it.key == (partKey{podsKey, hash}) && it.relation == isSince {
			return it.value == noPods
		}
	}
	return false
}

// cohort is some groups that got their first ready pod together.
type cohort struct {
	groups groupSet
	pods   *history
	// since is when, and seen says that this is more than a guess. It is zero if they have
	// no such pod, or it is not watched.
	since time.Time
	seen  bool
}

// hasHadPodsSince is earlier than since if the pods were replaced one by one. A pod's times
// are rounded up to the second, so less than that is no sign of it.
func (c cohort) hasHadPodsSince() time.Time {
	if seen := c.pods.since; !seen.IsZero() && c.since.Sub(seen) > time.Second {
		return seen.Add(time.Second)
	}
	return c.since
}

// readyBy is since or, if only that rounding makes it later, when a plan saw the pods ready.
func (c cohort) readyBy() time.Time {
	if c.hasHadPodsSince().Equal(c.since) {
		return sooner(c.since, c.pods.since)
	}
	return c.since
}

// cohorts yields each revision, and each part that has been seen without a pod.
func (p *planner) cohorts(yield func(cohort) bool) {
	for i := range p.revisions {
		r := &p.revisions[i]
		if since, seen := r.readySince(); !yield(cohort{r.groups, &r.pods, since, seen}) {
			return
		}
		for k := range r.partPods {
			if h := &r.partPods[k]; h.hadNone() && !yield(cohort{only(r.firstPart + k), h, h.since, true}) {
				return
			}
		}
	}
}

// withoutNewPods returns what a proxy may know of the pods if it learns of them late:
// none of a cohort's, and none of those that turned ready after them. Those that were
// seen at the same moment may have come before or after, and so may stable's if nothing tells.
func (p *planner) withoutNewPods(lag time.Duration, registers bool) (known []maybe[groupSet]) {
	for c := range p.cohorts {
		unknown := p.heldFor(c.pods, c.readyBy(), lag)
		if c.since.IsZero() || !p.now.Before(unknown.until) || c.pods.arrival == Arrived {
			continue
		}
		older, tied := everyGroup&^c.groups, groupSet(0)
		for other := range p.cohorts {
			switch since := other.hasHadPodsSince(); {
			case other.since.IsZero(), since.Before(c.since):
			case since.Equal(c.since) && (c.seen || other.groups.has(p.stable)):
				tied |= other.groups
			default:
				older &^= other.groups
			}
		}
		// A proxy that lacks pods which replaced others one by one has those others, dead or not.
		unknown.guess = !c.seen || !registers && !c.pods.hadNone()
		if known = append(known, maybe[groupSet]{older, unknown}); older&tied != 0 {
			known = append(known, maybe[groupSet]{older &^ tied, unknown})
		}
	}
	return known
}

// readySince returns [cohort.since] and [cohort.seen].
func (r *revision) readySince() (since time.Time, seen bool) {
	switch {
	case r.ready == 0:
		return time.Time{}, false
	// The pods that were read may be from before it had none.
	case !r.FirstReady.IsZero() && (!r.pods.hadNone() || r.FirstReady.After(r.pods.lastSince)):
		return r.FirstReady, true
	}
	return r.pods.since, r.pods.hadNone()
}
