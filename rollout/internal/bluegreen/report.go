package bluegreen

import (
	"cmp"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/internal/owned/podtemplate"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
	"github.com/trafficshift/trafficshift/rollout/internal/strategy"
	"github.com/trafficshift/trafficshift/traffic"
)

// Report implements the strategy's seam.
func (s *Strategy) Report(facts *snapshot.Snapshot, at *progress.Progress, live traffic.Picture, status v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	own := s.withRuns(facts, at, s.ro.Status.BlueGreen)
	// A switch outlasts the deletion of the active Service.
	if hash, known := selected(live, traffic.Stable); known {
		preview, _ := selected(live, traffic.Canary)
		own.ActiveSelector, own.PreviewSelector = ownHash(facts, hash), ownHash(facts, preview)
	}
	own.ScaleUpPreviewCheckPoint = at.Approved
	status.BlueGreen, status.CurrentStepIndex = own, nil

	// An autoscaler is to measure and count only the pods that have the traffic.
	if active := facts.Sets.ByHash(own.ActiveSelector); active != nil {
		counts := &active.Status
		status.HPAReplicas, status.ReadyReplicas, status.AvailableReplicas = min(counts.Replicas, facts.Replicas), counts.ReadyReplicas, counts.AvailableReplicas
		status.Selector = podtemplate.SelectorString(active.Spec.Selector)
	}
	return status
}

// ownHash leaves out the hash of an adopted workload, which has another label.
func ownHash(facts *snapshot.Snapshot, hash string) string {
	if w := facts.Workload; w.HasPods() && w.Hash == hash && facts.Sets.ByHash(hash) == nil {
		return ""
	}
	return hash
}

// withRuns returns status with the runs of this attempt at the update. Each
// stays named once its step has ended.
func (s *Strategy) withRuns(facts *snapshot.Snapshot, at *progress.Progress, status v1alpha1.BlueGreenStatus) v1alpha1.BlueGreenStatus {
	stored := &facts.Outline.Stored
	switch named := s.runOf(&status, stored.Index); {
	case at.StartedOver:
		status.PrePromotionAnalysisRunStatus, status.PostPromotionAnalysisRunStatus = nil, nil
	case stored.StepRun == nil:
	case at.Abort:
		*named = cmp.Or(at.Steps.StepRun, stored.StepRun)
	case at.Steps.Index > stored.Index && !at.SkipsSteps:
		run, _ := facts.Runs().Get(stored.StepRun.Name)
		_, message := analysis.Phase(run)
		*named = &v1alpha1.CurrentAnalysisRun{Name: stored.StepRun.Name, Status: v1alpha1.AnalysisSuccessful, Message: message}
	default:
		*named = nil
	}
	// A run that was stopped because its analysis left the spec has no verdict to show.
	dropStopped := func(named **v1alpha1.CurrentAnalysisRun, spec *v1alpha1.Analysis) {
		if *named != nil && spec == nil && !(*named).Status.Finished() && !facts.SpecUnknown {
			*named = nil
		}
	}
	dropStopped(&status.PrePromotionAnalysisRunStatus, s.spec.PrePromotionAnalysis)
	dropStopped(&status.PostPromotionAnalysisRunStatus, s.spec.PostPromotionAnalysis)
	if named := s.runOf(&status, at.Steps.Index); named != nil && !at.Abort {
		*named = at.Steps.StepRun
	}
	return status
}

// Unfinished implements the strategy's seam.
func (s *Strategy) Unfinished(facts *snapshot.Snapshot, at *progress.Progress, report v1alpha1.RolloutStatus) string {
	switch {
	// The repair of a revert does not take health away.
	case report.BlueGreen.ActiveSelector != at.Hash && (at.Updating() || !at.WasHealthy(facts)) && !strategy.HandsBack(facts, at):
		return "active service cutover pending"
	case !at.Updating():
		return ""
	case at.StepAnalysis(facts) != nil:
		return "waiting for analysis to complete"
	}
	return "waiting for post-promotion verification to complete"
}
