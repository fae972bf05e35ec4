package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
)

// Moment is a point in an update. A positive one is the number of a canary's
// step, counted from 1 as in a Rollout's messages.
type Moment int

// The other values of Moment.
const (
	// AtDefault is the first analysis if one is to fail, the progress deadline if
	// pods are never ready, and otherwise AtPause or, with no pause, AtTraffic.
	AtDefault Moment = -iota
	// AtPause is the first pause.
	AtPause
	// AtTraffic is just after the new revision's first traffic.
	AtTraffic
)

// reaction is how long a user watches a pause or an analysis before acting, so
// that a timeline shows the state which the action ends.
const reaction = 10 * time.Second

// UnmarshalText reads "pause", "traffic" or a step's number.
func (m *Moment) UnmarshalText(text []byte) error {
	switch n, err := strconv.Atoi(string(text)); {
	case string(text) == "pause":
		*m = AtPause
	case string(text) == "traffic":
		*m = AtTraffic
	case err == nil && n > 0:
		*m = Moment(n)
	default:
		return errors.New("give pause, traffic, or the number of a step, counted from 1")
	}
	return nil
}

// moment returns the condition that a what-if waits for, and for how long after that.
func (u update) moment(w WhatIf) (c Condition, after time.Duration) {
	pause, pauses := u.firstPause()
	c.Analyzing = w.FailAnalysis
	switch {
	case w.At > 0:
		c.Step, after = new(int32(w.At-1)), reactionAt(u.Canary.Steps[w.At-1])
	case w.At == AtDefault && w.FailAnalysis:
		after = reaction
		for _, step := range u.Canary.Steps {
			if hasAnalysis(step) {
				after = min(after, reactionAt(step))
			}
		}
	case w.At == AtDefault && w.NeverReady:
		c.Phase, after = string(v1alpha1.RolloutDegraded), reaction
	case w.At == AtTraffic || !pauses:
		c.Serves = u.image
	default:
		c.Phase, after = string(v1alpha1.RolloutPaused), reactionAt(pause)
	}
	return c, after
}

// reactionAt returns a time after which a step is sure to be still in hand.
func reactionAt(step v1alpha1.Step) time.Duration {
	length, timed := judge.PauseLength(step.Pause)
	if step.Experiment != nil {
		var err error
		length, err = time.ParseDuration(step.Experiment.Duration)
		timed = err == nil
	}
	switch {
	case timed:
		return min(reaction, max(0, length/2).Truncate(time.Second))
	case step.Pause != nil, step.Experiment != nil, step.Analysis != nil:
		return reaction
	}
	return 0
}

// firstPause returns a blue-green Rollout's pause as a step too.
func (u update) firstPause() (step v1alpha1.Step, found bool) {
	if spec := u.BlueGreen; spec != nil {
		if !ptr.Deref(spec.AutoPromotionEnabled, true) {
			return v1alpha1.Step{Pause: &v1alpha1.Pause{}}, true
		}
		return v1alpha1.Step{Pause: &v1alpha1.Pause{Duration: new(intstr.FromInt32(spec.AutoPromotionSeconds))}}, spec.AutoPromotionSeconds > 0
	}
	if i := slices.IndexFunc(u.Canary.Steps, func(step v1alpha1.Step) bool { return step.Pause != nil }); i >= 0 {
		return u.Canary.Steps[i], true
	}
	return step, false
}

func hasAnalysis(step v1alpha1.Step) bool {
	return step.Analysis != nil || step.Experiment != nil && len(step.Experiment.Analyses) > 0
}

// lacksMoment says why the update never comes to a moment, or returns "".
func (u update) lacksMoment(at Moment) string {
	switch _, pauses := u.firstPause(); {
	case at == AtPause && !pauses:
		return "has no pause"
	case at > 0 && u.BlueGreen != nil:
		return "is blue-green, and has no steps"
	case int(at) > len(u.Canary.Steps):
		return fmt.Sprintf("has no step %d", at)
	}
	return ""
}

// lacksAnalysis says why no analysis runs at a moment that the update comes to,
// or returns "".
func (u update) lacksAnalysis(at Moment) string {
	background := u.Canary.Analysis
	if background != nil && len(background.Templates) == 0 {
		background = nil
	}
	spec := cmp.Or(u.BlueGreen, &v1alpha1.BlueGreenStrategy{})
	switch {
	case background == nil && !slices.ContainsFunc(u.Canary.Steps, hasAnalysis) && spec.PrePromotionAnalysis == nil && spec.PostPromotionAnalysis == nil:
		return "has no analysis"
	case at == AtPause && background == nil:
		return "runs no analysis during a pause"
	case at == AtTraffic && u.BlueGreen != nil && spec.PostPromotionAnalysis == nil:
		return "runs no analysis after its switch"
	case at > 0 && !hasAnalysis(u.Canary.Steps[at-1]) && (background == nil || int(ptr.Deref(background.StartingStep, 0)) >= int(at)):
		return fmt.Sprintf("runs no analysis at step %d", at)
	}
	return ""
}
