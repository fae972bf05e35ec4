package rollout

import (
	"fmt"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/traffic"
)

// reporter concludes a status: its conditions, phase and message.
type reporter struct {
	*position
	moves *traffic.Plan
	waits []traffic.Wait
	// These two can wait for a write that is needed for something else.
	withRecord, movesAreProgress bool
}

// conclude returns the status, and when the progress deadline falls if it runs.
func (r *reporter) conclude() (status v1alpha1.RolloutStatus, deadline time.Time) {
	c := conditions{list: r.Status.Conditions, now: r.stamp()}
	status, shortfall := r.report(), r.shortfall(r.moves)
	healthy := shortfall == "" && !r.paused() && status.Replicas == r.replicas
	r.setProgressing(&c, shortfall == "")
	c.flag(conditionAvailable, status.AvailableReplicas >= r.replicas, "AvailableReason", "Rollout has minimum availability", "Rollout does not have minimum availability")
	c.flag(conditionCompleted, !r.updating(), reasonCompleted, reasonCompleted, reasonCompleted)
	if healthy || findCondition(c.list, conditionHealthy) != nil {
		c.flag(conditionHealthy, healthy, "RolloutHealthy", "Rollout is healthy", "Rollout is not healthy")
	}
	if r.paused() || findCondition(c.list, conditionPaused) != nil {
		c.flag(conditionPaused, r.paused(), reasonPaused, "Rollout is paused", "Rollout is not paused")
	}
	var invalid, pausedStep string
	var wait traffic.Wait
	if r.invalid() {
		invalid = r.invalidMessage()
	}
	if status.ControllerPause {
		pausedStep = strconv.Itoa(r.index)
	}
	if len(r.waits) > 0 {
		wait = r.waits[0]
	}
	failure := r.replicaFailure()
	c.note(conditionInvalid, conditionInvalid, invalid)
	c.note(conditionFailure, failure.Reason, failure.Message)
	c.note(conditionPausedStep, "Paused", pausedStep)
	c.note(conditionWaiting, string(wait.Reason), wait.Message)
	if r.withRecord {
		c.note(conditionSettle, "Observed", r.moves.Record)
	}
	status.Conditions = c.list
	progressing := findCondition(c.list, conditionProgressing)
	status.Phase, status.Message = r.phase(progressing, shortfall)
	if r.deadlineRuns(r.moves) && progressing.Reason != reasonAvailable && progressing.Reason != reasonTimedOut {
		deadline = r.deadlineAfter(progressing)
	}
	return status, deadline
}

func (p *position) paused() bool { return p.Spec.Paused || len(p.next.PauseConditions) > 0 }

// replicaFailure returns why pods cannot be made, the current revision's first.
func (p *position) replicaFailure() (failure appsv1.ReplicaSetCondition) {
	for i := range p.sets {
		for _, condition := range p.sets[i].Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && (failure.Message == "" || &p.sets[i] == p.current) {
				failure = condition
			}
		}
	}
	return failure
}

func (r *reporter) setProgressing(c *conditions, complete bool) {
	var was string
	if last := r.lastProgress(); last != nil {
		was = last.Reason
	}
	newRevision := r.next.CurrentPodHash != r.Status.CurrentPodHash
	about := func(reason, format string) {
		c.touch(conditionProgressing, corev1.ConditionTrue, reason, fmt.Sprintf(format, r.currentName()))
	}
	switch {
	case r.next.Abort:
		if was != reasonAborted || r.Status.AbortedAt == nil {
			c.touch(conditionProgressing, corev1.ConditionFalse, reasonAborted, r.abortMessage())
		}
	case r.paused():
		if was != reasonPaused {
			c.touch(conditionProgressing, corev1.ConditionUnknown, reasonPaused, "Rollout is paused")
		}
	case complete:
		if was != reasonAvailable || r.restarted {
			about(reasonAvailable, "ReplicaSet %q has successfully progressed.")
		}
	case newRevision && r.current == nil:
		about(reasonCreated, "Created new replica set %q")
	case newRevision, was == "":
		about(reasonFound, "Found new replica set %q")
	case was == reasonAborted:
		c.touch(conditionProgressing, corev1.ConditionUnknown, reasonRetry, "Retrying Rollout after abort")
	case was == reasonPaused:
		c.touch(conditionProgressing, corev1.ConditionUnknown, reasonResumed, "Rollout is resumed")
	case r.movesAreProgress && isMoving(r.moves) || r.progressed():
		about(reasonUpdated, "ReplicaSet %q is progressing.")
	case was == reasonAvailable:
		about(reasonUnavailable, "ReplicaSet %q is not available.")
	case r.timedOut(r.moves):
		c.set(conditionProgressing, corev1.ConditionFalse, reasonTimedOut, r.timeoutMessage())
	}
}
