package controller

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/patch"
)

// These decide only who is planned first. The plan decides whether to abort.

func callsForAbort(object metav1.Object) bool {
	var phase v1alpha1.AnalysisPhase
	switch object := object.(type) {
	case *v1alpha1.Rollout:
		return object.Status.Abort
	case *v1alpha1.AnalysisRun:
		phase, _ = analysis.Phase(object)
	case *v1alpha1.Experiment:
		phase = object.Status.Phase
	}
	return aborts(phase)
}

func aborts(phase v1alpha1.AnalysisPhase) bool {
	return phase == v1alpha1.AnalysisFailed || phase == v1alpha1.AnalysisError
}

// ordinaryUpdate returns the subject if it is a Rollout of this instance that is
// being updated, and that nothing could abort as the objects are now.
func ordinaryUpdate(ctx context.Context, reader patch.Reader, subject patch.Ref, instanceID string) metav1.Object {
	found, _ := reader.Read(ctx, patch.Query{Ref: subject}) // the plan reports an error
	if len(found) == 0 {
		return nil
	}
	ro, ok := found[0].(*v1alpha1.Rollout)
	if !ok || ro.Labels[v1alpha1.InstanceIDLabel] != instanceID || ro.Status.Abort || ro.Spec.ProgressDeadlineAbort ||
		ro.Status.Phase != v1alpha1.RolloutProgressing && ro.Status.Phase != v1alpha1.RolloutPaused {
		return nil
	}
	for _, kind := range []string{"AnalysisRun", "Experiment"} {
		owned := patch.Query{Ref: patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: kind, Namespace: ro.Namespace}, Controller: ro.UID}
		if results, err := reader.Read(ctx, owned); err != nil || slices.ContainsFunc(results, callsForAbort) {
			return nil
		}
	}
	return ro
}
