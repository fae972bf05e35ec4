package judge

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
)

// advance is G7 for a status that goes on to a step, out of the given pauses.
// It returns the evidence that is lacking, or "".
func (h *history) advance(app dataplane.App, to int, pauses []v1alpha1.PauseCondition, now time.Time) string {
	for ; h.passed < to; h.passed, pauses = h.passed+1, nil {
		switch step := app.Canary.Steps[h.passed]; {
		case h.skipsSteps(app):
		case step.Pause != nil && !h.elapsed(step.Pause, pauses, now):
			return fmt.Sprintf("step %d is a pause that has neither run out nor been promoted", h.passed)
		case step.Analysis != nil && !h.proves(app, h.passed, now):
			return fmt.Sprintf("step %d is an analysis, and no AnalysisRun of this revision and this spec has succeeded", h.passed)
		case step.Plugin != nil && !h.pluginPassed(app, step.Plugin.Name, now):
			return fmt.Sprintf("step %d is a plugin's, and that has not passed it", h.passed)
		case step.Experiment != nil && !h.hasEvidence(app, h.passed):
			return fmt.Sprintf("step %d is an experiment, and none of this revision and this spec has succeeded", h.passed)
		}
	}
	return ""
}

// finish is G7 for a status that makes the current revision stable.
func (h *history) finish(app dataplane.App, pauses []v1alpha1.PauseCondition, now time.Time) string {
	switch lack := h.advance(app, len(app.Canary.Steps), pauses, now); {
	case lack != "" || h.skipsSteps(app):
		return lack
	case h.aborted:
		return fmt.Sprintf("revision %s becomes stable although it is aborted", h.revision)
	case hasBackground(app) && !h.proves(app, background, now):
		return fmt.Sprintf("revision %s becomes stable although its background analysis has no successful, current measurements of it", h.revision)
	}
	return h.lacksVerdict(app, now)
}

// pluginPassed has only the status to go by for a plugin that a test has brought along.
func (h *history) pluginPassed(app dataplane.App, name string, now time.Time) bool {
	known := h.plugins[name]
	return !known.Fails && !h.entered.Truncate(time.Second).Add(known.After).After(now) &&
		slices.ContainsFunc(app.Rollout.Status.Canary.StepPluginStatuses, func(r v1alpha1.StepPluginStatus) bool {
			return int(r.Index) == h.passed && r.Name == name && r.Phase == v1alpha1.StepPluginSuccessful
		})
}

func (h *history) elapsed(pause *v1alpha1.Pause, conditions []v1alpha1.PauseCondition, now time.Time) bool {
	length, timed := PauseLength(pause)
	// A status has whole seconds.
	over := func(start time.Time) bool { return !start.Truncate(time.Second).Add(length).After(now) }
	return timed && (length == 0 || over(h.entered) && slices.ContainsFunc(conditions, func(c v1alpha1.PauseCondition) bool { return over(c.StartTime.Time) }))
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
