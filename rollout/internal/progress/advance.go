package progress

import (
	"cmp"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Advance returns the progress that follows at, if the moves that were planned
// for at let a run start or have spoilt one, found its step done or its revision fit to be stable,
// or have not kept its deadline from passing. Otherwise it returns nil.
func Advance(facts *snapshot.Snapshot, at *Progress, moves *traffic.Plan) *Progress {
	if next := at.withSpoiltRuns(facts, moves); next != nil || !at.goesOn() {
		return next
	}
	started := at.withRuns(facts, moves)
	at = cmp.Or(started, at)
	switch step := at.Step(facts); {
	// A step that requests have not really been through shows nothing.
	case step != nil && at.Current != nil && (!moves.IsWaiting(traffic.WaitUnanswered) || at.stepsCure(facts)) && steps.Done(step, at.observed(facts, moves), at.Now):
		return at.nextStep(facts)
	// The status names each stable revision before the next.
	case step == nil && moves.MayPromote && !at.AwaitsEvidence && at.StableRS(facts) == facts.Rollout.Status.StableRS:
		return at.promoted(facts)
	// A first deploy has nothing to go back to, and may yet recover by itself.
	case facts.Rollout.Spec.ProgressDeadlineAbort && at.Baseline != FirstDeploy && at.TimedOut(facts, moves):
		next := *at
		next.TimedOutNow = true
		next.abort(facts, at.TimeoutMessage(facts))
		return &next
	}
	return started
}

// stepsCure reports whether requests go unanswered because stable is dead. Going on
// then takes them away from it.
func (p *Progress) stepsCure(facts *snapshot.Snapshot) bool {
	if p.Baseline == Adoption {
		return facts.Workload.Revision().Ready == 0
	}
	return p.Stable != nil && p.Stable.Available() == 0
}

// observed returns what has been seen of the step in hand.
func (p *Progress) observed(facts *snapshot.Snapshot, moves *traffic.Plan) steps.Progress {
	seen := steps.Progress{Reached: moves.Reached && !p.HasWrongGates(facts), Resumed: p.resumed, PausedAt: p.pausedAt(facts.Outline.PauseReason)}
	if run := p.Steps.StepRun; run != nil {
		seen.Result = run.Status
	}
	if e := facts.Experiment(p.Steps.Experiment); e != nil {
		seen.Result = e.Status.Phase
	}
	if r := p.pluginRecord(facts); r != nil {
		seen.Result = v1alpha1.AnalysisPhase(r.Phase)
	}
	return seen
}

func (p *Progress) nextStep(facts *snapshot.Snapshot) *Progress {
	next := *p
	next.Steps = snapshot.StepState{Index: p.Steps.Index + 1, BackgroundRun: p.Steps.BackgroundRun}
	if gate := facts.Outline.Gate(p.Steps.Index); gate != nil {
		next.tell(patch.ReasonStepCompleted, "%s", gate.Passed)
	} else {
		next.tell(patch.ReasonStepCompleted, "Rollout step %d/%d completed", next.Steps.Index, len(facts.Outline.Steps))
	}
	next.clearPauses()
	next.enterStep(facts)
	return &next
}

// enterStep begins the plugin, the pause or the experiment of the step in hand.
func (p *Progress) enterStep(facts *snapshot.Snapshot) {
	p.followPlugin(facts)
	if step := p.Step(facts); step != nil && step.Pause != nil && !p.resumed {
		p.pause(facts, facts.Outline.PauseReason)
	}
	if p.Current != nil && p.goesOn() {
		p.startExperiment(facts)
	}
	p.AwaitsEvidence = p.Unproven(facts) != ""
	needsEvidence := p.Steps.Index >= len(facts.Outline.Steps) && p.BackgroundAnalysis(facts) != nil
	p.Proven = needsEvidence && (p.Proven || !p.AwaitsEvidence)
	p.keepApproval(facts)
}

func (p *Progress) promoted(facts *snapshot.Snapshot) *Progress {
	next := *p
	next.makeStable(facts, p.Current, p.hasCanaryLane())
	if p.Stable != nil && p.StandIn == "" && facts.Config.Routed() && !facts.Config.Alternates() {
		next.Fallback = p.StableHash
	}
	next.PromoteFull, next.Approved, next.Proven, next.Fast, next.Steps = false, false, false, false, snapshot.StepState{Index: p.Steps.Index}
	next.decidePhase(facts)
	next.tell(patch.ReasonCompleted, "Rollout completed update to revision %d (%s)", p.Number, p.Hash)
	return &next
}
