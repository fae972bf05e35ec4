// Package status is the last stage of a plan: it says what was observed and
// what is waited for, and writes that to the Rollout.
package status

import (
	"strconv"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/rollout/internal/recovery"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Observe returns the stored status with the fields that all strategies share
// brought up to date, but for its conditions, phase and message.
func Observe(facts *snapshot.Snapshot, at *progress.Progress) v1alpha1.RolloutStatus {
	status, counts := acknowledged(facts.Rollout, facts.Workload), facts.Sets.Counts()
	status.Replicas, status.ReadyReplicas, status.AvailableReplicas = counts.Replicas, counts.ReadyReplicas, counts.AvailableReplicas
	// An autoscaler that saw surge pods would ask for as many.
	status.HPAReplicas, status.UpdatedReplicas = min(counts.Replicas, facts.Replicas), 0
	if at.Current != nil {
		status.UpdatedReplicas = at.Current.Status.Replicas
	}
	status.CurrentPodHash, status.Selector = at.Hash, podtemplate.SelectorString(facts.Selector)
	status.StableRS, status.CurrentStepHash, status.RestartedAt = at.StableRS(facts), at.StepHash, at.RestartedAt
	status.Abort, status.AbortedAt, status.PromoteFull = at.Abort, at.AbortedAt, at.PromoteFull
	status.PauseConditions, status.ControllerPause = at.Pauses, at.ControllerPause
	// Each strategy reports its own part, so a change of strategy leaves none behind.
	status.Canary, status.BlueGreen = v1alpha1.CanaryStatus{}, v1alpha1.BlueGreenStatus{}
	return status
}

// acknowledged returns the stored status, about the generations that were read.
func acknowledged(ro *v1alpha1.Rollout, workload *snapshot.Workload) v1alpha1.RolloutStatus {
	status := ro.Status
	status.ObservedGeneration, status.WorkloadObservedGeneration = strconv.FormatInt(ro.Generation, 10), ""
	if workload != nil {
		status.WorkloadObservedGeneration = strconv.FormatInt(workload.Object.GetGeneration(), 10)
	} else if ro.Spec.WorkloadRef != nil {
		// Argo CD shows no phase while this differs from the annotation.
		status.WorkloadObservedGeneration = ro.Annotations[replicasets.WorkloadGenerationAnnotation]
	}
	return status
}

// Outcome is what a plan has to report.
type Outcome struct {
	Moves *traffic.Plan
	// CanaryPods is how many pods the step in hand wants of the current revision.
	CanaryPods int32
	// Problem is the first mistake in the Rollout, or nil.
	Problem *traffic.Problem
	Waits   []traffic.Wait
	// Unfinished is what the strategy says of an update that has its pods.
	Unfinished string
	Warnings   []patch.Event
}

// Conclude returns report with its conditions, phase and message, and the record
// that goes with it.
func Conclude(facts *snapshot.Snapshot, at *progress.Progress, outcome *Outcome, report v1alpha1.RolloutStatus) (v1alpha1.RolloutStatus, record.Record) {
	c, next := conditions.Editor{List: report.Conditions, Now: at.Time()}, at.Record(facts, outcome.Moves)
	if facts.Recovered {
		c.List = recovery.WithoutEarlierFormats(c.List)
	}
	lacking := shortfall(facts, at, outcome, &report)
	next.Reached = setProgressing(&c, facts, at, outcome.Moves, lacking == "")
	setFlags(&c, facts, at, &report, lacking == "")
	setNotes(&c, facts, at, outcome.Problem, outcome.Waits)
	report.Conditions = c.List
	report.Phase, report.Message = phase(facts, at, outcome.Problem, conditions.Find(c.List, conditions.Progressing), lacking, outcome.Waits)
	return report, next
}

// Deadline returns when the progress deadline of a concluded status falls, if it runs.
func Deadline(facts *snapshot.Snapshot, at *progress.Progress, moves *traffic.Plan, status *v1alpha1.RolloutStatus) time.Time {
	progressing := conditions.Find(status.Conditions, conditions.Progressing)
	if !at.DeadlineRuns(facts, moves) || progressing.Reason == conditions.ReasonAvailable || progressing.Reason == conditions.ReasonTimedOut {
		return time.Time{}
	}
	return progress.DeadlineAfter(facts, progressing)
}
