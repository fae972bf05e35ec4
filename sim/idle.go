package sim

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/object"
)

// judged returns the indexes of the Rollouts that exist, are not being deleted
// and are the controller's.
func (r *Run) judged() (indexes []int) {
	for i, key := range r.rollouts {
		if live := r.cluster.World.Get(key); live != nil && !live.Terminating() && r.responsibleFor(live) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// judgeIdle is called when nothing is left to happen before next, which is zero
// for never.
func (r *Run) judgeIdle(next time.Time) {
	if !r.controller.idle || !r.cache.current() {
		return
	}
	// Nothing changes until the controller plans again.
	r.controller.idle = false
	settled := next.IsZero() || next.After(r.changed.Add(r.scenario.LongestSettle()+time.Second)) // a pod's times have whole seconds
	for _, i := range r.judged() {
		r.judge.Rests(r.cluster.World, i)
		r.violateOnce(judge.Silent, r.judge.Idle(r.cluster.World, i))
		r.violateOnce(judge.Standing, r.judge.Standing(r.cluster.World, i, r.cluster.Now.Add(-r.cache.delay().Lag), settled))
	}
}

// judgeRefusals is called when a user has watched writes being denied for a while.
func (r *Run) judgeRefusals() {
	deniesStatus := func(resource string) bool { return object.IsRollout(kindOf(resource)) }
	if len(r.controller.denied) == 0 || slices.ContainsFunc(r.controller.denied, deniesStatus) || !r.cache.current() {
		return
	}
	for _, i := range r.judged() {
		if target, refused := r.controller.refused[r.rollouts[i]]; refused && target != r.rollouts[i] {
			r.violateOnce(judge.Silent, r.judge.Untold(r.cluster.World, i, target))
		}
	}
}

// setClock lets time pass in which nothing happens.
func (r *Run) setClock(to time.Time) {
	if len(r.judged()) > 0 && !r.controller.off {
		r.violateOnce(judge.AbortHeld, r.judge.Elapse(r.cluster.World, to, r.cache.delay()))
	}
	r.cluster.Now = to
}

// violateOnce reports a state, if detail is set, that would otherwise be
// reported for as long as it lasts.
func (r *Run) violateOnce(rule judge.Rule, detail string) {
	if detail != "" && !slices.ContainsFunc(r.violations, func(v Violation) bool { return v.Rule == rule.Name && v.Write == "" }) {
		r.violate(rule, "", detail)
	}
}
