package progress

import (
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/steps"
	"github.com/trafficshift/trafficshift/traffic"
)

// The progress deadline counts from the Progressing condition's lastUpdateTime.

// Mark is the most that the current revision has reached at one step. Only
// passing it is progress, so flapping pods and stable's churn are none.
type Mark struct {
	step        int
	pods, ready int32
}

const markFormat = "step=%d pods=%d ready=%d"

// String returns the message of the condition that stores the mark.
func (m Mark) String() string { return fmt.Sprintf(markFormat, m.step, m.pods, m.ready) }

// Mark returns the high-water mark, and whether the update has come nearer
// since the stored status.
func (p *Progress) Mark(facts *snapshot.Snapshot) (mark Mark, progressed bool) {
	mark = Mark{p.Steps.Index, p.Current.Replicas(), p.Current.Available()}
	if p.StartedOver || p.StableHash != facts.Rollout.Status.StableRS {
		return mark, true
	}
	// A status that waited for others, or was at rest, has no mark.
	var old Mark
	if _, err := fmt.Sscanf(conditions.Message(facts.Rollout.Status.Conditions, conditions.HighWater), markFormat, &old.step, &old.pods, &old.ready); err != nil {
		return mark, true
	}
	if mark.step == old.step {
		mark.pods, mark.ready = max(mark.pods, old.pods), max(mark.ready, old.ready)
	}
	return mark, mark != old
}

// WaitsForOthers reports whether the Rollout waits for time, a person or a
// verdict. The deadline starts anew afterwards.
func (p *Progress) WaitsForOthers(facts *snapshot.Snapshot) bool {
	step := p.Step(facts)
	atGate := step != nil && (step.Pause != nil || step.Analysis != nil && p.Steps.StepRun != nil || step.Experiment != nil && p.Steps.Experiment != "")
	return atGate || p.AwaitsEvidence && p.Steps.BackgroundRun != nil || p.Paused(facts) || p.Invalid() || p.Abort || facts.Replicas == 0
}

// DeadlineRuns is false also while a change settles or is being made, unless the
// current revision lacks pods that it has been asked for.
func (p *Progress) DeadlineRuns(facts *snapshot.Snapshot, moves *traffic.Plan) bool {
	if p.WaitsForOthers(facts) {
		return false
	}
	if p.Current.Available() < steps.Required(facts.Outline.Threshold, p.Current.Replicas()) {
		return true
	}
	moving := moves.Moves() && facts.Condition(conditions.Refused) == nil
	return !moving && !moves.IsWaiting(traffic.WaitSettle) && (p.Updating() || !moves.IsWaiting(traffic.WaitScaleDownDelay))
}

// TimedOut reports whether the deadline has passed with no progress.
func (p *Progress) TimedOut(facts *snapshot.Snapshot, moves *traffic.Plan) bool {
	last := facts.Condition(conditions.Progressing)
	if last == nil || last.Reason == conditions.ReasonAvailable || last.Reason == conditions.ReasonPaused || last.Reason == conditions.ReasonAborted {
		return false
	}
	if last.Reason != conditions.ReasonTimedOut && p.Now.Before(DeadlineAfter(facts, last)) || !p.DeadlineRuns(facts, moves) {
		return false
	}
	_, progressed := p.Mark(facts)
	return !progressed
}

// DeadlineAfter returns the deadline that follows a Progressing condition. It
// adds a second, as the stored time was cut to a whole one.
func DeadlineAfter(facts *snapshot.Snapshot, progressing *v1alpha1.Condition) time.Time {
	return progressing.LastUpdateTime.Add(facts.ProgressDeadline() + time.Second)
}

// TimeoutMessage says, in upstream's words, that the deadline has passed.
func (p *Progress) TimeoutMessage(facts *snapshot.Snapshot) string {
	return fmt.Sprintf("ReplicaSet %q has timed out progressing.", p.CurrentName(facts))
}
