package steps

import (
	"math"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// Progress is what has been observed of the current step.
type Progress struct {
	// Reached is [traffic.Plan.Reached] for the step's want.
	Reached bool
	// Resumed says that a user has ended the pause.
	Resumed bool
	// PausedAt is when the pause began, if it has.
	PausedAt time.Time
	// Result is the phase of the step's AnalysisRun, Experiment or plugin.
	Result v1alpha1.AnalysisPhase
}

// Done reports whether a step is complete.
func Done(step *v1alpha1.Step, progress Progress, now time.Time) bool {
	switch {
	case step.Pause != nil:
		length, timed := PauseLength(step.Pause)
		return progress.Resumed || timed && !progress.PausedAt.IsZero() && !now.Before(progress.PausedAt.Add(length))
	case step.Experiment != nil, step.Analysis != nil:
		return progress.Result == v1alpha1.AnalysisSuccessful
	case step.Plugin != nil:
		return progress.Result == v1alpha1.AnalysisSuccessful && progress.Reached
	}
	return progress.Reached
}

// PauseLength returns how long a pause lasts, in whole seconds. timed is false
// if it lasts until a promotion, as one with an invalid duration does.
func PauseLength(pause *v1alpha1.Pause) (length time.Duration, timed bool) {
	value := pause.Duration
	if value == nil {
		return 0, false
	}
	if value.Type == intstr.Int {
		return time.Duration(value.IntVal) * time.Second, value.IntVal >= 0
	}
	if seconds, err := strconv.ParseUint(value.StrVal, 10, 64); err == nil {
		return time.Duration(min(seconds, math.MaxInt32)) * time.Second, true
	}
	length, err := time.ParseDuration(value.StrVal)
	return length.Truncate(time.Second), err == nil && length >= 0
}
