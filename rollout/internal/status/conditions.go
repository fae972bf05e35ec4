package status

import (
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// setProgressing returns [record.Update.Reached], against which it has measured progress.
func setProgressing(c *conditions.Editor, facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, complete bool) (reached *record.Reached) {
	var was string
	if last := facts.Condition(conditions.Progressing); last != nil {
		was = last.Reason
	}
	stored := &facts.Rollout.Status
	newRevision := at.Hash != facts.Record.Hash
	about := func(reason, format string) {
		c.Touch(conditions.Progressing, corev1.ConditionTrue, reason, fmt.Sprintf(format, at.CurrentName(facts)))
	}
	var progressed bool
	if !complete && !at.WaitsForOthers(facts) {
		reached = &record.Reached{}
		*reached, progressed = at.HighWater(facts)
	}
	switch {
	case at.Abort:
		if was != conditions.ReasonAborted || stored.AbortedAt == nil {
			c.Touch(conditions.Progressing, corev1.ConditionFalse, conditions.ReasonAborted, at.AbortMessage())
		}
	case at.Paused(facts):
		if was != conditions.ReasonPaused {
			c.Touch(conditions.Progressing, corev1.ConditionUnknown, conditions.ReasonPaused, "Rollout is paused")
		}
	case complete:
		if was != conditions.ReasonAvailable || at.StartedOver {
			about(conditions.ReasonAvailable, "ReplicaSet %q has successfully progressed.")
		}
	case newRevision && at.Current == nil:
		about(conditions.ReasonCreated, "Created new replica set %q")
	case newRevision, was == "":
		about(conditions.ReasonFound, "Found new replica set %q")
	case was == conditions.ReasonAborted:
		c.Touch(conditions.Progressing, corev1.ConditionUnknown, conditions.ReasonRetry, "Retrying Rollout after abort")
	case was == conditions.ReasonPaused:
		c.Touch(conditions.Progressing, corev1.ConditionUnknown, conditions.ReasonResumed, "Rollout is resumed")
	case was == conditions.ReasonAvailable && !moves.Moves() && !at.StartedOver:
		about(conditions.ReasonUnavailable, "ReplicaSet %q is not available.")
	case progressed, was == conditions.ReasonAvailable, was == conditions.ReasonTimedOut && reached == nil && at.Phase != progress.Held:
		about(conditions.ReasonUpdated, "ReplicaSet %q is progressing.")
	case at.TimedOut(facts, moves):
		c.Set(conditions.Progressing, corev1.ConditionFalse, conditions.ReasonTimedOut, at.TimeoutMessage(facts))
	}
	return reached
}

// setFlags sets the conditions that are true or false, in upstream's words.
func setFlags(c *conditions.Editor, facts *snapshot.Snapshot, at *progress.Progress, report *v1alpha1.RolloutStatus, complete bool) {
	paused := at.Paused(facts)
	healthy := complete && !paused && (report.Replicas == facts.Replicas || facts.Outline.HealthyWithOldPods)
	c.Flag(conditions.Available, report.AvailableReplicas >= facts.Replicas, "AvailableReason", "Rollout has minimum availability", "Rollout does not have minimum availability")
	c.Flag(conditions.Completed, !at.Updating(), conditions.ReasonCompleted, conditions.ReasonCompleted, conditions.ReasonCompleted)
	if healthy || facts.Condition(conditions.Healthy) != nil {
		c.Flag(conditions.Healthy, healthy, "RolloutHealthy", "Rollout is healthy", "Rollout is not healthy")
	}
	if paused || facts.Condition(conditions.Paused) != nil {
		c.Flag(conditions.Paused, paused, conditions.ReasonPaused, "Rollout is paused", "Rollout is not paused")
	}
}

// setNotes sets the conditions that are there only while they have something to say.
func setNotes(c *conditions.Editor, facts *snapshot.Snapshot, at *progress.Progress, problem *traffic.Problem, waits []traffic.Wait) {
	var invalid string
	var wait traffic.Wait
	if problem != nil {
		invalid = invalidMessage(facts.Rollout, problem)
	}
	if len(waits) > 0 {
		wait = waits[0]
	}
	failure := replicaFailure(facts, at)
	c.Note(conditions.InvalidSpec, conditions.InvalidSpec, invalid)
	c.Note(conditions.ReplicaFailure, failure.Reason, failure.Message)
	if c.Dedupe(conditions.Refused); !slices.ContainsFunc(waits, func(w traffic.Wait) bool { return w.Reason == traffic.WaitRefused }) {
		c.Note(conditions.Refused, "", "")
	}
	c.Note(conditions.Waiting, string(wait.Reason), wait.Message)
}

// replicaFailure returns why pods cannot be made, the current revision's first.
func replicaFailure(facts *snapshot.Snapshot, at *progress.Progress) (failure appsv1.ReplicaSetCondition) {
	for i := range facts.Sets {
		for _, condition := range facts.Sets[i].Status.Conditions {
			if condition.Type == appsv1.ReplicaSetReplicaFailure && (failure.Message == "" || &facts.Sets[i] == at.Current) {
				failure = condition
			}
		}
	}
	return failure
}
