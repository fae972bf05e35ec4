package canary

import (
	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/steps"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/traffic"
)

// Report implements the strategy's seam.
func (s Strategy) Report(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, status v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	status.Canary = s.ro.Status.Canary
	spec, own := s.spec, &status.Canary
	switch {
	case facts.SpecUnknown && at.Steps.Index == facts.Outline.Stored.Index:
	case len(spec.Steps) == 0:
		status.CurrentStepIndex = nil
	case status.CurrentStepIndex == nil, int(*status.CurrentStepIndex) != at.Steps.Index:
		status.CurrentStepIndex = new(int32(at.Steps.Index))
	}
	own.CurrentStepAnalysisRunStatus, own.CurrentBackgroundAnalysisRunStatus, own.CurrentExperiment = at.Steps.StepRun, at.Steps.BackgroundRun, at.Steps.Experiment
	own.StablePingPong, own.StepPluginStatuses = at.PingPong, at.Plugins
	if live.Unread == "" {
		own.Weights = weightsOf(live.Weights(steps.TotalWeight(spec)))
	}
	return status
}

// Unfinished implements the strategy's seam.
func (Strategy) Unfinished(facts *snapshot.Snapshot, at *progress.Progress, report v1alpha1.RolloutStatus) string {
	switch {
	case !facts.Config.Routed() && report.Replicas > report.UpdatedReplicas && (!at.Updating() || at.Step(facts) == nil):
		return "old replicas are pending termination"
	case at.Updating():
		return "waiting for all steps to complete"
	}
	return ""
}

func weightsOf(lanes []traffic.LaneWeight) *v1alpha1.TrafficWeights {
	if lanes == nil {
		return nil
	}
	weights := &v1alpha1.TrafficWeights{}
	for _, lane := range lanes {
		switch d := (v1alpha1.WeightDestination{Weight: lane.Weight, ServiceName: lane.ID.Service, PodTemplateHash: lane.Hash}); {
		case lane.Role == traffic.Stable:
			weights.Stable = d
		case lane.Role == traffic.Canary:
			weights.Canary = d
		case lane.Weight > 0:
			weights.Additional = append(weights.Additional, d)
		}
	}
	return weights
}
