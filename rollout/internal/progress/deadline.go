package progress

import (
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// The progress deadline counts from the Progressing condition's lastUpdateTime.

// HighWater returns [record.Update.Reached], and whether the update has come
// nearer since the record.
func (p *Progress) HighWater(facts *snapshot.Snapshot) (reached record.Reached, progressed bool) {
	reached = record.Reached{Pods: p.Current.Replicas(), Ready: p.Current.Available()}
	last := &facts.Record
	if p.StartedOver || p.StableHash != last.StableHash || last.Reached == nil || p.Steps.Index != last.Index {
		return reached, true
	}
	reached = record.Reached{Pods: max(reached.Pods, last.Reached.Pods), Ready: max(reached.Ready, last.Reached.Ready)}
	return reached, reached != *last.Reached
}

// WaitsForOthers reports whether the Rollout waits for time, a person or a
// verdict. The deadline starts anew afterwards.
func (p *Progress) WaitsForOthers(facts *snapshot.Snapshot) bool {
	step := p.Step(facts)
	atGate := step != nil && (step.Pause != nil || p.AwaitedPlugin(facts) != nil || step.Analysis != nil && p.Steps.StepRun != nil || step.Experiment != nil && p.Steps.Experiment != "")
	return atGate || p.AwaitsEvidence && p.Steps.BackgroundRun != nil || p.Paused(facts) || p.Phase == Held || p.Abort || facts.Replicas == 0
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
	return !moving && !moves.AwaitsProxies() && (p.Updating() || !moves.IsWaiting(traffic.WaitScaleDownDelay))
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
	_, progressed := p.HighWater(facts)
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
