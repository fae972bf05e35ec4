package explore

import (
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// analysisFaults end the running analysis early, or give it measurements and no verdict.
func (g *group) analysisFaults(n *node) (faults []fault) {
	o := n.run.RunningAnalysis()
	if o == nil {
		return nil
	}
	for _, phase := range []v1alpha1.AnalysisPhase{v1alpha1.AnalysisSuccessful, v1alpha1.AnalysisFailed, v1alpha1.AnalysisInconclusive} {
		faults = append(faults, fault{step: scenario.Step{Analysis: string(phase)}, kind: object.AnalysisRun})
	}
	run := object.As[v1alpha1.AnalysisRun](o)
	if len(run.Status.MetricResults) > 0 || o.Meta.Labels["rollout-type"] != "Background" {
		return faults
	}
	longAgo := &metav1.Time{Time: run.CreationTimestamp.Add(-24 * time.Hour)}
	// It goes well, or fails within its limit, or has stalled.
	for _, result := range []v1alpha1.MetricResult{
		{Count: 1, Successful: 1},
		{Count: 1, Failed: 1},
		{Count: 1, Successful: 1, Measurements: []v1alpha1.Measurement{{Phase: v1alpha1.AnalysisSuccessful, FinishedAt: longAgo}}},
	} {
		status := v1alpha1.AnalysisRunStatus{Phase: v1alpha1.AnalysisRunning}
		for _, raw := range run.Spec.Metrics {
			_ = json.Unmarshal(raw.Raw, &struct{ Name *string }{&result.Name}) // The planner has checked the names.
			status.MetricResults = append(status.MetricResults, result)
		}
		patch := &scenario.Patch{Object: g.scenario.RefTo(o.Key), Merge: map[string]json.RawMessage{"status": object.Marshal(status)}}
		faults = append(faults, fault{step: scenario.Step{Patch: patch}, kind: object.AnalysisRun})
	}
	return faults
}
