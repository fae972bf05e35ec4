package rollout

import (
	"fmt"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/traffic"
)

// The progress deadline counts from the Progressing condition's lastUpdateTime.

const defaultDeadlineSeconds = 600

func (p *position) deadlineLength() time.Duration {
	return seconds(ptr.Deref(p.Spec.ProgressDeadlineSeconds, defaultDeadlineSeconds))
}

func (p *position) lastProgress() *v1alpha1.Condition {
	return findCondition(p.Status.Conditions, conditionProgressing)
}

// progressed reports whether anything has come nearer since the stored status.
func (p *position) progressed() bool {
	old, status := &p.Status, p.report()
	return p.restarted || status.StableRS != old.StableRS || p.index != int(ptr.Deref(old.CurrentStepIndex, 0)) ||
		status.UpdatedReplicas != old.UpdatedReplicas || status.Replicas < old.Replicas ||
		status.ReadyReplicas > old.ReadyReplicas || status.AvailableReplicas > old.AvailableReplicas ||
		!sameWeights(status.Canary.Weights, old.Canary.Weights) || findCondition(old.Conditions, conditionInvalid) != nil && !p.invalid()
}

// justProgressed reports whether the recorded progress is so recent that a
// move needs no write to record it. Most show in the next status anyway.
func (p *position) justProgressed() bool {
	last := p.lastProgress()
	return last != nil && p.now.Sub(last.LastUpdateTime.Time) <= min(10*time.Second, p.deadlineLength()/10)
}

// deadlineRuns is false while the Rollout waits for time, a person or a verdict.
func (p *position) deadlineRuns(moves *traffic.Plan) bool {
	if step := p.step(); step != nil && (step.Pause != nil || step.Analysis != nil || step.Experiment != nil) {
		return false
	}
	return !p.paused() && !p.invalid() && !p.next.Abort && p.replicas > 0 && !isMoving(moves) &&
		!isWaiting(moves.Waits, traffic.WaitSettle) && (p.updating() || !isWaiting(moves.Waits, traffic.WaitScaleDownDelay))
}

func (p *position) timedOut(moves *traffic.Plan) bool {
	last := p.lastProgress()
	if last == nil || last.Reason == reasonAvailable || last.Reason == reasonPaused || last.Reason == reasonAborted || !p.deadlineRuns(moves) {
		return false
	}
	return (last.Reason == reasonTimedOut || !p.now.Before(p.deadlineAfter(last))) && !p.progressed()
}

// deadlineAfter adds a second, as the stored time was cut to a whole one.
func (p *position) deadlineAfter(progress *v1alpha1.Condition) time.Time {
	return progress.LastUpdateTime.Add(p.deadlineLength() + time.Second)
}

func (p *position) timeoutMessage() string {
	return fmt.Sprintf("ReplicaSet %q has timed out progressing.", p.currentName())
}

func (p *position) currentName() string {
	if p.current != nil {
		return p.current.Name
	}
	return p.setName(p.hash)
}
