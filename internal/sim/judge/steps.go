package judge

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/sim/object"
)

// skipped is the other half of G3: what the steps allow is read from the
// status, so the status must not run ahead of them.
func (t *trial) skipped() string {
	was, is := &t.was.Rollout.Status, &t.app.Rollout.Status
	from, to := t.was.Step(), t.app.Step()
	resumed := was.ControllerPause && len(was.PauseConditions) == 0
	pauses := was.PauseConditions
	if was.CurrentPodHash != is.CurrentPodHash {
		from, resumed, pauses = 0, false, nil
	}
	if is.StableRS != was.StableRS && is.StableRS == is.CurrentPodHash {
		to = len(t.app.Canary.Steps)
	}
	if t.Target != t.app.Key || from >= to || was.PromoteFull || is.CurrentPodHash == was.StableRS || t.firstDeploy(t.was) || t.rollsBack() {
		return ""
	}
	for i := from; i < to; i++ {
		switch step := t.app.Canary.Steps[i]; {
		case resumed:
		case step.Pause != nil && !t.elapsed(step.Pause, pauses):
			return fmt.Sprintf("step %d is a pause that has neither run out nor been promoted", i)
		case step.Analysis != nil && !t.succeeded(object.AnalysisRun):
			return fmt.Sprintf("step %d is an analysis, and no AnalysisRun has succeeded", i)
		case step.Experiment != nil && !t.succeeded(object.Experiment):
			return fmt.Sprintf("step %d is an experiment, and none has succeeded", i)
		}
		resumed, pauses = false, nil
	}
	return ""
}

// rollsBack reports whether rollbackWindow may let the update skip its steps.
func (t *trial) rollsBack() bool {
	current, stable := t.revision(t.app.Rollout.Status.CurrentPodHash), t.revision(t.was.Rollout.Status.StableRS)
	return t.app.Rollout.Spec.RollbackWindow != nil && current != nil && stable != nil &&
		!current.Meta.CreationTimestamp.After(stable.Meta.CreationTimestamp.Time)
}

func (t *trial) elapsed(pause *v1alpha1.Pause, conditions []v1alpha1.PauseCondition) bool {
	length, timed := PauseLength(pause)
	return timed && (length == 0 || slices.ContainsFunc(conditions, func(c v1alpha1.PauseCondition) bool {
		return !c.StartTime.Add(length).After(t.Now)
	}))
}

// PauseLength returns how long a pause lasts, if it ends by itself.
func PauseLength(pause *v1alpha1.Pause) (length time.Duration, timed bool) {
	if pause == nil || pause.Duration == nil {
		return 0, false
	}
	if length, err := time.ParseDuration(pause.Duration.StrVal); pause.Duration.Type == intstr.String && err == nil {
		return length.Truncate(time.Second), true
	}
	return time.Duration(pause.Duration.IntValue()) * time.Second, true
}

func (t *trial) succeeded(kind string) bool {
	return slices.ContainsFunc(t.After.Owned(kind, t.latest), func(o *object.Object) bool {
		return o.Meta.Labels[v1alpha1.HashLabel] == t.app.Rollout.Status.CurrentPodHash && PhaseOf(o) == v1alpha1.AnalysisSuccessful
	})
}

// PhaseOf returns the phase of an AnalysisRun or an Experiment.
func PhaseOf(o *object.Object) v1alpha1.AnalysisPhase {
	if run := object.As[v1alpha1.AnalysisRun](o); run != nil {
		return run.Status.Phase
	}
	return object.As[v1alpha1.Experiment](o).Status.Phase
}
