package status

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// These events tell how a status differs from the stored one. Its write is conditional
// on that one, so each is recorded once.

// runEvents tell of the new phases of the runs that the update depends on.
func runEvents(facts *snapshot.Snapshot, at *progress.Progress) (events []patch.Event) {
	if facts.Record.Abort {
		return nil
	}
	stored := &facts.Outline.Stored
	for _, named := range [...][2]*v1alpha1.CurrentAnalysisRun{{stored.BackgroundRun, at.Steps.BackgroundRun}, {stored.StepRun, at.Steps.StepRun}} {
		was, is := named[0], named[1]
		// An abort leaves the status of a run as it was.
		if was == nil || was.Status.Finished() || is != nil && *is == *was && !at.Abort {
			continue
		}
		run, _ := facts.Runs().Get(was.Name)
		phase, message := analysis.Phase(run)
		if phase == was.Status || phase == v1alpha1.AnalysisPending {
			continue
		}
		// A quick run may have ended before any plan saw it run.
		if was.Status != v1alpha1.AnalysisRunning && phase.Finished() {
			events = append(events, runEvent(was.Name, v1alpha1.AnalysisRunning, ""))
		}
		events = append(events, runEvent(was.Name, phase, message))
	}
	return events
}

func runEvent(name string, phase v1alpha1.AnalysisPhase, message string) patch.Event {
	reason, text := "AnalysisRun"+string(phase), strings.TrimSuffix("AnalysisRun "+name+" is "+string(phase)+": "+message, ": ")
	if snapshot.HasFailed(phase) {
		return edit.Warning(reason, text)
	}
	return edit.Normal(reason, text)
}

// changeEvents tell of pauses, of a new update, and of weights and plugins.
func changeEvents(facts *snapshot.Snapshot, at *progress.Progress, status *v1alpha1.RolloutStatus) (events []patch.Event) {
	stored := &facts.Rollout.Status
	tell := func(reason, format string, args ...any) {
		events = append(events, edit.Normal(reason, fmt.Sprintf(format, args...)))
	}
	switch was, is := holds(stored, conditions.Paused), holds(status, conditions.Paused); {
	case !was && is && len(at.Pauses) == 0:
		tell(patch.ReasonPaused, "Rollout is paused (spec.paused)")
	case was && !is && !at.Abort && !at.StartedOver:
		tell(patch.ReasonResumed, "Rollout is resumed")
	}
	if holds(stored, conditions.Completed) && !holds(status, conditions.Completed) {
		tell(patch.ReasonNotCompleted, "Rollout not completed, started update to revision %d (%s)", at.Number, at.Hash)
	}
	if was, is := canaryWeight(stored), canaryWeight(status); was != is {
		tell(patch.ReasonTrafficWeightUpdated, "Traffic weight updated from %d to %d", was, is)
	}
	for _, r := range status.Canary.StepPluginStatuses {
		if !r.Phase.Finished() || slices.ContainsFunc(stored.Canary.StepPluginStatuses, func(old v1alpha1.StepPluginStatus) bool { return old.Index == r.Index && old.Phase == r.Phase }) {
			continue
		}
		if tell(patch.ReasonStepPluginTransition, "The plugin %q of step %d is %s", r.Name, r.Index+1, r.Phase); r.Phase == v1alpha1.StepPluginFailed {
			events[len(events)-1].Type = corev1.EventTypeWarning
		}
	}
	return events
}

func holds(status *v1alpha1.RolloutStatus, conditionType string) bool {
	condition := conditions.Find(status.Conditions, conditionType)
	return condition != nil && condition.Status == corev1.ConditionTrue
}

func canaryWeight(status *v1alpha1.RolloutStatus) int32 {
	if weights := status.Canary.Weights; weights != nil {
		return weights.Canary.Weight
	}
	return 0
}
