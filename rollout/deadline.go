package rollout

import (
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/optional"
	"github.com/trafficshift/trafficshift/traffic"
)

// The progress deadline counts from the Progressing condition's lastUpdateTime.

const defaultDeadlineSeconds = 600

func (p *position) deadlineLength() time.Duration {
	return seconds(optional.Or(p.Spec.ProgressDeadlineSeconds, defaultDeadlineSeconds))
}

func (p *position) lastProgress() *v1alpha1.Condition {
	return findCondition(p.Status.Conditions, conditionProgressing)
}

// progressed reports whether anything has come nearer since the stored status.
func (p *position) progressed() bool {
	old, status := &p.Status, p.report()
	return p.restarted || status.StableRS != old.StableRS || p.index != int(optional.Or(old.CurrentStepIndex, 0)) ||
		status.UpdatedReplicas != old.UpdatedReplicas || status.Replicas < old.Replicas ||
		status.ReadyReplicas > old.ReadyReplicas || status.AvailableReplicas > old.AvailableReplicas ||
		!reflect.DeepEqual(status.Canary.Weights, old.Canary.Weights) || findCondition(old.Conditions, conditionInvalid) != nil && !p.invalid()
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
	return !p.paused() && !p.invalid() && !p.status.Abort && p.replicas > 0 && !isMoving(moves) &&
		!isWaiting(moves.Waits, traffic.WaitSettle) && !isWaiting(moves.Waits, traffic.WaitScaleDownDelay)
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

func (r *reporter) setProgressing(c *conditions, complete, moving bool) {
	var was string
	if last := r.lastProgress(); last != nil {
		was = last.Reason
	}
	about := func(reason, format string) {
		c.touch(conditionProgressing, corev1.ConditionTrue, reason, fmt.Sprintf(format, r.currentName()))
	}
	switch {
	case r.status.Abort:
		if was != reasonAborted || r.Status.AbortedAt == nil {
			c.touch(conditionProgressing, corev1.ConditionFalse, reasonAborted, r.abortMessage())
		}
		return
	case r.paused():
		if was != reasonPaused {
			c.touch(conditionProgressing, corev1.ConditionUnknown, reasonPaused, "Rollout is paused")
		}
		return
	case complete:
		if was != reasonAvailable || r.restarted {
			about(reasonAvailable, "ReplicaSet %q has successfully progressed.")
		}
		return
	case r.Status.CurrentPodHash != r.hash && r.current == nil:
		about(reasonCreated, "Created new replica set %q")
	case r.Status.CurrentPodHash != r.hash, was == "":
		about(reasonFound, "Found new replica set %q")
	case was == reasonAborted:
		c.touch(conditionProgressing, corev1.ConditionUnknown, reasonRetry, "Retrying Rollout after abort")
	case was == reasonPaused:
		c.touch(conditionProgressing, corev1.ConditionUnknown, reasonResumed, "Rollout is resumed")
	case moving || r.progressed():
		about(reasonUpdated, "ReplicaSet %q is progressing.")
	case was == reasonAvailable:
		about(reasonUnavailable, "ReplicaSet %q is not available.")
	case r.timedOut(r.moves):
		c.set(conditionProgressing, corev1.ConditionFalse, reasonTimedOut, r.timeoutMessage())
	}
	if last := findCondition(c.list, conditionProgressing); r.deadlineRuns(r.moves) && last.Reason != reasonTimedOut {
		r.deadline = r.deadlineAfter(last)
	}
}
