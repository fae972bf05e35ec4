package controller

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
)

// These decide only who is planned first. The plan decides whether to abort.

func (o *Options) callsForAbort(object metav1.Object) bool {
	var phase v1alpha1.AnalysisPhase
	switch object := object.(type) {
	case *unstructured.Unstructured:
		if !o.isOwner(object) {
			return false
		}
		abort, _, _ := unstructured.NestedBool(object.Object, edit.Path(cmp.Or(o.Kind.StatusPath, "/status")).Key("abort").Keys()...) // a missing one is false
		return abort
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
