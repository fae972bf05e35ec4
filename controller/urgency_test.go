package controller

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

// update is a Rollout in mid-update with an analysis and an experiment, as a cache has it.
type update struct {
	rollout    v1alpha1.Rollout
	run        v1alpha1.AnalysisRun
	experiment v1alpha1.Experiment
	unlisted   string
}

func newUpdate() *update {
	u := &update{}
	u.rollout.Name, u.rollout.UID, u.rollout.Status.Phase = "web", "1", v1alpha1.RolloutProgressing
	u.run.OwnerReferences = []metav1.OwnerReference{{UID: "1", Controller: new(true)}}
	return u
}

func (u *update) read(q patch.Query) ([]metav1.Object, error) {
	if q.Kind == u.unlisted {
		return nil, errNotListed
	}
	return []metav1.Object{map[string]metav1.Object{"Rollout": &u.rollout, "AnalysisRun": &u.run, "Experiment": &u.experiment}[q.Kind]}, nil
}

func TestWhatCouldAbortIsPlannedWithoutAWorker(t *testing.T) {
	for name, test := range map[string]struct {
		change   func(*update)
		ordinary bool
	}{
		"an update":           {func(*update) {}, true},
		"a pause":             {func(u *update) { u.rollout.Status.Phase = v1alpha1.RolloutPaused }, true},
		"a passed analysis":   {func(u *update) { u.run.Status.Phase = v1alpha1.AnalysisSuccessful }, true},
		"an abort":            {func(u *update) { u.rollout.Status.Abort = true }, false},
		"a deadline":          {func(u *update) { u.rollout.Spec.ProgressDeadlineAbort = true }, false},
		"a failed analysis":   {func(u *update) { u.run.Status.Phase = v1alpha1.AnalysisFailed }, false},
		"a failed experiment": {func(u *update) { u.experiment.Status.Phase = v1alpha1.AnalysisError }, false},
		"a garbled analysis":  {func(u *update) { u.run.SpecError = &v1alpha1.FieldError{} }, false},
		"unknown analyses":    {func(u *update) { u.unlisted = "AnalysisRun" }, false},
		"an unknown Rollout":  {func(u *update) { u.unlisted = "Rollout" }, false},
		"no status":           {func(u *update) { u.rollout.Status = v1alpha1.RolloutStatus{} }, false},
		"at rest":             {func(u *update) { u.rollout.Status.Phase = v1alpha1.RolloutHealthy }, false},
		"another instance":    {func(u *update) { u.rollout.Labels = map[string]string{v1alpha1.InstanceIDLabel: "theirs"} }, false},
	} {
		u := newUpdate()
		test.change(u)
		w, _ := newLoggedWaker()
		subject := refOf(rolloutKind, &u.rollout)
		if got := ordinaryUpdate(t.Context(), w.track(subject, u.read), subject, "") != nil; got != test.ordinary {
			t.Errorf("%s: ordinary is %t, want %t", name, got, test.ordinary)
		}
	}
}

func TestAFailureInterruptsTheWaitBeforeAFirstPlan(t *testing.T) {
	u := newUpdate()
	w, woken := newLoggedWaker()
	subject := refOf(rolloutKind, &u.rollout)
	ordinaryUpdate(t.Context(), w.track(subject, u.read), subject, "")
	failed := u.run.DeepCopy()
	failed.Status.Phase = v1alpha1.AnalysisFailed
	if w.changed(rolloutKind.GroupVersion().WithKind("AnalysisRun"), &u.run, failed); !slices.Equal(woken.interrupted, []string{"web"}) {
		t.Errorf("interrupted %q, want web", woken.interrupted)
	}
}
