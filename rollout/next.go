package rollout

import (
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/accept"
	"github.com/trafficshift/trafficshift/rollout/internal/handback"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/status"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/rollout/internal/writes"
	"github.com/trafficshift/trafficshift/traffic"
)

// Plan is what to do next. At rest it has no changes.
type Plan struct {
	// Changes are for [patch.Apply].
	Changes patch.Changes
	// Waits say why the Rollout is not yet as asked, most telling first.
	Waits []traffic.Wait
	// RequeueAfter is when to plan again if no object changes, or 0 for never.
	RequeueAfter time.Duration
	// Awaited are the changes that some proxy may still lack. A caller that can tell plans
	// again with [Options.Signs] of them, and applies only that plan.
	Awaited []traffic.Change
	// Progress is empty if no update is looked after, but for the Phase of an invalid Rollout.
	Progress Progress
}

// Next returns a Rollout's next writes. It fails only if the state is
// incomplete: waiting is a result, and a mistake in the objects is reported in
// the status, as InvalidSpec.
//
// Call it for a Rollout that is being deleted too, and for one that has gone to
// another instance: either may have the finalizer trafficshift/hand-back. The second needs
// no more state than [NewState] gives.
func Next(state *State, now time.Time, options Options) (Plan, error) {
	if state.isOfAnother(options.InstanceID) {
		return only(handback.Leave(state.rollout, state.stored.Instance == options.InstanceID)), nil
	}
	if err := state.check(); err != nil {
		return Plan{}, err
	}
	ro := state.rollout
	if ro.DeletionTimestamp != nil && !handback.HasFinalizer(ro) {
		return Plan{}, nil
	}

	// Which spec is planned on, and what the objects say.
	accepted := accept.Spec(state.source(options), strategyOf)
	facts, chosen, outcome := accepted.Facts, accepted.Strategy, status.Outcome{Problem: accepted.FirstProblem()}
	switch {
	case ro.DeletionTimestamp != nil && (accepted.Idle || !handback.Goes(facts, now)):
		return Plan{Changes: patch.Changes{Guards: handback.Guards(facts, now), Writes: handback.Leave(ro, true)}}, nil
	case accepted.Idle:
		report, wait := status.Refuse(ro, facts, outcome.Problem, now)
		return Plan{Changes: patch.Changes{Writes: report}, Waits: []traffic.Wait{wait}, Progress: Progress{Phase: v1alpha1.RolloutDegraded}}, nil
	case facts.Desired.Collided:
		return only(status.CountCollision(facts)), nil
	}

	// Where that leaves the update.
	at := progress.Resume(facts, chosen.StepHash(facts), now)

	// What is wanted, and which moves toward it are safe. If they show that the
	// step is done, the same plan begins the next.
	live, want, moves, err := safeMoves(chosen, facts, at, options)
	if next := progress.Advance(facts, at, &moves); next != nil && err == nil {
		at = next
		live, want, moves, err = safeMoves(chosen, facts, at, options)
	}
	if err != nil {
		return Plan{}, err
	}

	if handback.IsDone(facts, &moves, now) {
		return only(handback.Leave(ro, true)), nil
	}

	// The writes that carry the moves out and report them, in a safe order.
	report := chosen.Report(facts, at, live, status.Observe(facts, at))
	own, experiments := writes.For(facts, at, &moves, &report)
	outcome.Moves, outcome.Waits = &moves, status.Waits(facts, at, outcome.Problem, &moves, &own, experiments.Waits)
	outcome.CanaryPods, outcome.Unfinished, outcome.Warnings = want.Canary.Pods, chosen.Unfinished(facts, at, report), status.Warnings(facts, chosen)
	concluded, next := status.Conclude(facts, at, &outcome, report)
	own.Report, concluded = status.Write(facts, at, &outcome, concluded, next)
	plan := Plan{Changes: moves.Order(own), Waits: outcome.Waits, Awaited: moves.Awaited, Progress: progressOf(facts, at, &concluded)}
	if len(plan.Changes.Writes) > 0 {
		writes.MarkRetreats(facts, at, plan.Changes.Writes)
		plan.Changes.Refusals = status.Refusals(facts, at, &concluded)
	}
	plan.RequeueAfter = traffic.RequeueAfter(plan.Waits, now,
		status.Deadline(facts, at, &moves, &concluded), experiments.Deadline, handback.Deadline(facts), at.RestsAt(facts, &moves), at.ChecksRunsAt(facts), at.AsksPluginAt)
	return plan, nil
}

func safeMoves(chosen strategy.Strategy, facts *snapshot.Snapshot, at *progress.Progress, options Options) (traffic.Picture, traffic.Want, traffic.Plan, error) {
	live, want := chosen.Want(facts, at, strategy.Live(facts, at))
	moves, err := traffic.Next(live, want, at.Now, options.settleTimes())
	moves.Waits = append(moves.Waits, at.WaitsToMeasure(facts, &moves)...)
	return live, want, moves, err
}

// only returns a plan that writes to nothing but the Rollout.
func only(writes []patch.Write) Plan { return Plan{Changes: patch.Changes{Writes: writes}} }
