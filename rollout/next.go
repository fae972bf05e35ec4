package rollout

import (
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/routing"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/status"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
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
}

// Next returns a Rollout's next writes. It fails only if the state is
// incomplete: waiting is a result, and a mistake in the objects is reported in
// the status, as InvalidSpec.
func Next(state *State, now time.Time, options Options) (Plan, error) {
	if err := state.check(); err != nil {
		return Plan{}, err
	}
	ro, source := state.rollout, state.source(options.FieldManager)
	if ro.DeletionTimestamp != nil || ro.Labels[v1alpha1.InstanceIDLabel] != options.InstanceID {
		return Plan{}, nil
	}
	chosen, refusal := strategyOf(source)
	if refusal != nil {
		return refused(status.Refuse(ro, nil, traffic.Picture{}, refusal, now)), nil
	}

	// What the objects say, and where that leaves the update.
	facts := snapshot.Take(source, chosen)
	at := progress.Resume(facts, validate.Check(facts, chosen), chosen.StepHash(facts), now)
	switch {
	case at.Halted(facts):
		return refused(status.Refuse(ro, facts, strategy.Live(facts, at), at.Problem, now)), nil
	case facts.Desired.Collided && !at.Invalid():
		return Plan{Changes: patch.Changes{Writes: status.CountCollision(facts)}}, nil
	}

	// What is wanted, and which moves toward it are safe. If they show that the
	// step is done, the same plan begins the next.
	live, moves, err := safeMoves(chosen, facts, at, options)
	if next := progress.Advance(facts, at, &moves); next != nil && err == nil {
		at = next
		live, moves, err = safeMoves(chosen, facts, at, options)
	}
	if err != nil {
		return Plan{}, err
	}

	// The writes that carry the moves out and report them, in a safe order.
	report := chosen.Report(facts, at, live, &moves, status.Observe(facts, at))
	own, experiments := writes.For(facts, at, &moves, &report)
	own.Others = append(own.Others, routing.UpdateMarks(&facts.Config, &facts.Routing, facts.Objects, moves.Changes.Writes)...)
	waits := status.Waits(facts, at, &moves, &own, experiments.Waits)
	concluded := status.Conclude(facts, at, &moves, waits, report, chosen)
	own.Report, concluded = status.Write(facts, at, &moves, concluded, status.Warnings(facts, chosen)...)
	plan := Plan{Changes: moves.Order(own), Waits: waits}
	if len(plan.Changes.Writes) > 0 {
		plan.Changes.Refusals = status.Refusals(facts, at, &concluded)
	}
	plan.RequeueAfter = traffic.RequeueAfter(waits, now, status.Deadline(facts, at, &moves, &concluded), experiments.Deadline)
	return plan, nil
}

func safeMoves(chosen strategy.Strategy, facts *snapshot.Snapshot, at *progress.Progress, options Options) (traffic.Picture, traffic.Plan, error) {
	live, want := chosen.Want(facts, at, strategy.Live(facts, at))
	moves, err := traffic.Next(live, want, at.Now, options.settleTimes())
	return live, moves, err
}

func refused(report []patch.Write, wait traffic.Wait) Plan {
	return Plan{Changes: patch.Changes{Writes: report}, Waits: []traffic.Wait{wait}}
}
