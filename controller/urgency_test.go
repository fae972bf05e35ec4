package controller

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

func TestWhatCallsForAnAbort(t *testing.T) {
	for name, test := range map[string]struct {
		object metav1.Object
		want   bool
	}{
		"an update":           {&v1alpha1.Rollout{}, false},
		"an abort":            {&v1alpha1.Rollout{Status: v1alpha1.RolloutStatus{Abort: true}}, true},
		"a passed analysis":   {&v1alpha1.AnalysisRun{Status: v1alpha1.AnalysisRunStatus{Phase: v1alpha1.AnalysisSuccessful}}, false},
		"a failed analysis":   {&v1alpha1.AnalysisRun{Status: v1alpha1.AnalysisRunStatus{Phase: v1alpha1.AnalysisFailed}}, true},
		"a garbled analysis":  {&v1alpha1.AnalysisRun{SpecError: &v1alpha1.FieldError{}}, true},
		"a failed experiment": {&v1alpha1.Experiment{Status: v1alpha1.ExperimentStatus{Phase: v1alpha1.AnalysisError}}, true},
	} {
		if got := (&Options{}).callsForAbort(test.object); got != test.want {
			t.Errorf("%s: got %t, want %t", name, got, test.want)
		}
	}
}
