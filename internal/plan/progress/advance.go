package progress

import (
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/plan/conditions"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// Advance returns the progress that follows at, if the moves that were planned
// for at found its step done, its revision fit to be stable, or its deadline
// past. Otherwise it returns nil.
func Advance(facts *snapshot.Snapshot, at *Progress, moves *traffic.Plan) *Progress {
	if !at.goesOn() {
		return nil
	}
	switch step := at.Step(facts); {
	case step != nil && at.Current != nil && steps.Done(step, at.observed(facts, moves), at.Now):
		return at.nextStep(facts)
	case step == nil && moves.MayPromote:
		return at.promoted(facts)
	// A first deploy has nothing to go back to, and may yet recover by itself.
	case facts.Rollout.Spec.ProgressDeadlineAbort && at.Baseline != FirstDeploy && !at.inRollbackWindow(facts) && at.TimedOut(facts, moves):
		next := *at
		next.abort(facts, at.TimeoutMessage(facts))
		return &next
	}
	return nil
}

// observed returns what has been seen of the step in hand.
func (p *Progress) observed(facts *snapshot.Snapshot, moves *traffic.Plan) steps.Progress {
	seen := steps.Progress{Reached: moves.Reached && !p.HasWrongGates(facts), Resumed: p.resumed, PausedAt: p.pausedAt(v1alpha1.PausedByStep)}
	if run := p.Steps.StepRun; run != nil {
		seen.Result = run.Status
	}
	if e := facts.Experiment(p.Steps.Experiment); e != nil {
		seen.Result = e.Status.Phase
	}
	return seen
}

func (p *Progress) nextStep(facts *snapshot.Snapshot) *Progress {
	next := *p
	next.Steps = snapshot.StepState{Index: p.Steps.Index + 1, BackgroundRun: p.Steps.BackgroundRun}
	next.tell("RolloutStepCompleted", "Rollout step %d/%d completed", next.Steps.Index, len(facts.Outline.Steps))
	next.clearPauses()
	next.enterStep(facts)
	return &next
}

// enterStep begins whatever the step in hand, or the background, runs.
func (p *Progress) enterStep(facts *snapshot.Snapshot) {
	if step := p.Step(facts); step != nil && step.Pause != nil && !p.resumed && !p.Invalid() {
		p.pause(facts, v1alpha1.PausedByStep)
	}
	if p.Current != nil && p.goesOn() {
		p.startRuns(facts)
	}
}

func (p *Progress) promoted(facts *snapshot.Snapshot) *Progress {
	next := *p
	next.makeStable(facts, p.Current, p.IsCanary())
	next.PromoteFull, next.Steps = false, snapshot.StepState{Index: p.Steps.Index}
	next.decidePhase(facts)
	next.tell(conditions.ReasonCompleted, "Rollout completed update to revision %d (%s)", p.Number, p.Hash)
	return &next
}
