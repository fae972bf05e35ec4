package rollout

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/planning"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Options are the settings of a controller. The zero value has the defaults.
type Options struct {
	// Settle is how long a change of routes or lanes takes to reach every
	// proxy. It defaults to 2 seconds, and a negative time means no wait.
	Settle time.Duration
	// ALBSettle is how long pods take to become healthy in a target group.
	// It defaults to 60 seconds, and a negative time means no wait.
	ALBSettle time.Duration
	// FieldManager is the name under which the caller writes, so that a
	// revert by another can be told. It defaults to "rollouts-controller".
	FieldManager string
	// InstanceID is the value of [v1alpha1.InstanceIDLabel] that a Rollout
	// must have to be planned. Empty means that it must have none.
	InstanceID string
}

// Plan is what to do next. At rest it has no changes.
type Plan struct {
	// Changes are for [patch.Apply].
	Changes patch.Changes
	// Waits say why the Rollout is not yet as asked, most telling first.
	Waits []traffic.Wait
	// RequeueAfter is when to plan again if no object changes, or 0 for never.
	RequeueAfter time.Duration
}

// Next returns a Rollout's next writes. It fails only if the state is
// incomplete: waiting is a result, and a mistake in the objects is reported in
// the status, as InvalidSpec.
func Next(state *State, now time.Time, options Options) (Plan, error) {
	if err := state.check(); err != nil {
		return Plan{}, err
	}
	if ro := state.rollout; ro.DeletionTimestamp != nil || ro.Labels[v1alpha1.InstanceIDLabel] != options.InstanceID {
		return Plan{}, nil
	}
	o := observe(state, options)
	switch {
	case o.invalid() && o.current == nil:
		return o.refuse(now), nil
	case o.collided:
		return o.countCollision(), nil
	}
	pos := o.resume(now)
	moves, err := pos.move()
	if err == nil && pos.advance(&moves) {
		moves, err = pos.move()
	}
	if err != nil {
		return Plan{}, err
	}
	return pos.plan(&moves), nil
}

// plan turns a position and its moves into writes. The status goes first: it
// reports what was observed, and holds the record that later waits rely on.
func (p *position) plan(moves *traffic.Plan) Plan {
	experiments := p.planExperiments(moves)
	waits := p.waits(moves, experiments.Waits)

	evictions := p.evictPods(moves.Evictions)
	stamps, restamping := p.restampPods(evictions)
	writes := slices.Concat(
		moves.Changes.Writes,
		p.writeReplicaSets(moves.Scales, restamping),
		p.writeWorkload(moves.Scales),
		experiments.Writes,
		p.writeRuns(),
		evictions,
		stamps,
		p.writeHistory(),
	)

	own, deadline := p.writeRollout(moves, waits, len(writes) > 0)
	writes = append(own, writes...)
	plan := Plan{Waits: waits, RequeueAfter: planning.RequeueAfter(p.now, waits, deadline, experiments.Deadline)}
	if len(writes) > 0 {
		// A status that only reports is harmless if the write after it then fails.
		selfConfirming := 1
		if len(own) > 0 && !p.decides() {
			selfConfirming = 2
		}
		plan.Changes = planning.Guarded(writes, selfConfirming, p.guards(moves))
	}
	return plan
}

// guards returns what justified a plan. One that neither moves nor decides
// anything needs no more than the Rollout.
func (p *position) guards(moves *traffic.Plan) []patch.Guard {
	guards := []patch.Guard{kinds.Rollout.Guard(p.Rollout)}
	if !isMoving(moves) && !p.decides() {
		return guards
	}
	guards = append(guards, moves.Changes.Guards...)
	guards = append(guards, p.revisionGuards()...)
	guards = append(guards, p.evictionGuards()...)
	for _, e := range p.experiments {
		guards = append(guards, e.Guards()...)
	}
	for _, name := range p.currentRuns() {
		if run, _ := p.runs().Get(name); run != nil {
			guards = append(guards, kinds.AnalysisRun.Guard(run))
		}
	}
	return guards
}

// decides reports whether the status promotes, aborts or takes up an attempt.
// A stale cache could offer one that an earlier plan has stopped.
func (p *position) decides() bool {
	old, status := &p.Status, &p.next
	return status.StableRS != old.StableRS || status.Abort != old.Abort ||
		status.Canary.CurrentExperiment != old.Canary.CurrentExperiment || !slices.Equal(runNames(status), runNames(old))
}

func isMoving(moves *traffic.Plan) bool {
	return len(moves.Changes.Writes)+len(moves.Scales)+len(moves.Evictions) > 0
}
