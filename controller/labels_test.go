package controller

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

func TestPhaseLabels(t *testing.T) {
	timedOut := []v1alpha1.Condition{{Type: "Progressing", Status: corev1.ConditionFalse, Reason: "ProgressDeadlineExceeded"}}
	invalid := []v1alpha1.Condition{{Type: "InvalidSpec", Status: corev1.ConditionTrue}}
	statuses := map[string]v1alpha1.RolloutStatus{
		"Completed":   {Phase: v1alpha1.RolloutHealthy},
		"Progressing": {},
		"Paused":      {Phase: v1alpha1.RolloutPaused},
		"Timeout":     {Phase: v1alpha1.RolloutDegraded, Conditions: timedOut},
		"Error":       {Phase: v1alpha1.RolloutDegraded},
		"Abort":       {Phase: v1alpha1.RolloutDegraded, Conditions: timedOut, Abort: true},
		"InvalidSpec": {Phase: v1alpha1.RolloutDegraded, Conditions: invalid},
	}
	for _, want := range phaseLabels {
		if got := phaseLabel(&v1alpha1.Rollout{Status: statuses[want]}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
