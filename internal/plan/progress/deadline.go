package progress

import (
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/plan/conditions"
	"github.com/trafficshift/trafficshift/internal/plan/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// The progress deadline counts from the Progressing condition's lastUpdateTime.

// Progressed reports whether anything has come nearer since the stored status.
func (p *Progress) Progressed(facts *snapshot.Snapshot) bool {
	old, counts := &facts.Rollout.Status, facts.Sets.Counts()
	var updated int32
	if p.Current != nil {
		updated = p.Current.Status.Replicas
	}
	return p.StartedOver || p.StableHash() != old.StableRS || p.Steps.Index != facts.Outline.Stored.Index ||
		updated != old.UpdatedReplicas || counts.Replicas < old.Replicas ||
		counts.ReadyReplicas > old.ReadyReplicas || counts.AvailableReplicas > old.AvailableReplicas ||
		facts.Condition(conditions.InvalidSpec) != nil && !p.Invalid()
}

// DeadlineRuns is false while the Rollout waits for time, a person or a verdict.
func (p *Progress) DeadlineRuns(facts *snapshot.Snapshot, moves *traffic.Plan) bool {
	if step := p.Step(facts); step != nil && (step.Pause != nil || step.Analysis != nil || step.Experiment != nil) {
		return false
	}
	return !p.Paused(facts) && !p.Invalid() && !p.Abort && facts.Replicas > 0 && !moves.Moves() &&
		!moves.IsWaiting(traffic.WaitSettle) && (p.Updating() || !moves.IsWaiting(traffic.WaitScaleDownDelay))
}

// TimedOut reports whether the deadline has passed with no progress.
func (p *Progress) TimedOut(facts *snapshot.Snapshot, moves *traffic.Plan) bool {
	last := facts.Condition(conditions.Progressing)
	if last == nil || last.Reason == conditions.ReasonAvailable || last.Reason == conditions.ReasonPaused || last.Reason == conditions.ReasonAborted {
		return false
	}
	return (last.Reason == conditions.ReasonTimedOut || !p.Now.Before(DeadlineAfter(facts, last))) && p.DeadlineRuns(facts, moves) && !p.Progressed(facts)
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
