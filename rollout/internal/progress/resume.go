package progress

import (
	"slices"
	"strconv"
	"time"

	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/validate"
)

// StepHash identifies a strategy's steps.
type StepHash struct {
	Value string
	// Changed says that the stored status is about other steps.
	Changed bool
}

// Resume returns the progress that the stored status has, after what users and
// analyses have done since.
func Resume(facts *snapshot.Snapshot, verdict validate.Verdict, hash StepHash, now time.Time) *Progress {
	stored := &facts.Rollout.Status
	p := &Progress{
		Now: now, Steps: facts.Outline.Stored, StepHash: stored.CurrentStepHash, RestartedAt: stored.RestartedAt,
		Abort: stored.Abort, AbortedAt: stored.AbortedAt, PromoteFull: stored.PromoteFull,
		Pauses: stored.PauseConditions, ControllerPause: stored.ControllerPause,
	}
	if len(verdict.Problems) > 0 {
		p.Problem, p.StepsUnusable = &verdict.Problems[0], verdict.InSpec || hash.Changed
	}
	p.findCurrent(facts)
	p.findStable(facts)
	if !p.Invalid() {
		p.Steps.Index, p.StepHash = min(p.Steps.Index, len(facts.Outline.Steps)), hash.Value
		if hash.Changed || stored.CurrentPodHash != p.Hash {
			p.startOver(facts)
		}
	}
	p.obeyUser(facts)
	p.obeyResults(facts)
	p.enterStep(facts)
	p.finishRestart(facts)
	return p
}

// startOver begins the steps anew, for another revision or for other steps.
func (p *Progress) startOver(facts *snapshot.Snapshot) {
	p.StartedOver, p.Steps = true, snapshot.StepState{}
	p.clearPauses()
	stored := &facts.Rollout.Status
	// Editing the steps withdraws no request.
	if stored.CurrentPodHash == p.Hash {
		return
	}
	p.Abort = stored.CurrentPodHash == "" && (stored.Abort || p.inheritsAbort(facts))
	p.AbortedAt, p.PromoteFull = nil, false
	if p.Updating() {
		// The update replaces every pod, so a restart that is due has no more to do.
		if p.Restarting(facts) && facts.Sets.Find(overcounts) == nil {
			p.RestartedAt = facts.Rollout.Spec.RestartAt
		}
		p.tell("RolloutUpdated", "Rollout updated to revision %d", p.Number)
	}
}

// obeyUser acts on the fields of the status that commands change.
func (p *Progress) obeyUser(facts *snapshot.Snapshot) {
	switch {
	case p.Invalid():
	case !p.Updating(), p.StableHash == p.Hash:
		p.Abort, p.PromoteFull = false, false
	// Taking in an abort unsets promoteFull, so this one has come since.
	case p.PromoteFull && p.AbortedAt != nil:
		p.Abort = false
	}
	if p.Abort {
		p.abort(facts, "")
		return
	}
	if p.AbortedAt != nil { // a retry
		p.AbortedAt, p.StartedOver, p.Steps = nil, true, snapshot.StepState{Index: p.Steps.Index}
	}
	if p.decidePhase(facts); p.SkipsSteps && !p.Invalid() {
		p.Steps.Index = len(facts.Outline.Steps)
		p.clearPauses()
	}
	// A pause belongs to the step at which it began, not to one jumped to.
	if began := facts.Condition(conditions.PausedStep); began != nil && began.Message != strconv.Itoa(p.Steps.Index) {
		p.clearPauses()
	}
	p.resumed = p.ControllerPause && len(p.Pauses) == 0
	if step := p.Step(facts); p.resumed && (step == nil || step.Pause == nil) && !p.Invalid() {
		p.ControllerPause = false
	}
	p.decidePhase(facts)
}

// abort is the one way into the phase Aborted, whoever asks for it.
func (p *Progress) abort(facts *snapshot.Snapshot, cause string) {
	p.Abort, p.PromoteFull, p.abortCause = true, false, cause
	// The runs keep their names, to show the cause.
	p.Steps.Index, p.Steps.Experiment, p.AwaitsEvidence = 0, "", false
	p.clearPauses()
	if p.AbortedAt == nil {
		p.AbortedAt = new(p.Time())
		p.Events = append(slices.Clip(p.Events), edit.Warning(conditions.ReasonAborted, p.AbortMessage()))
	}
	p.decidePhase(facts)
}

// AbortMessage says, in upstream's words, that the update is aborted and why.
func (p *Progress) AbortMessage() string {
	message := "Rollout aborted update to revision " + strconv.FormatInt(p.Number, 10)
	if p.abortCause != "" {
		message += ": " + p.abortCause
	}
	return message
}
