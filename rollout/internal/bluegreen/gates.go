package bluegreen

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/owned/analysis"
	"github.com/trafficshift/trafficshift/rollout/internal/progress"
	"github.com/trafficshift/trafficshift/rollout/internal/snapshot"
)

// gates are what a revision has to pass, as steps. Before the approval come its
// analysis, or else the wait for its pods, and then the pause. After the
// approval comes the analysis that follows the switch.
type gates struct {
	steps []v1alpha1.Step
	names []snapshot.Gate
	// approval is the number of steps before the approval.
	approval int
}

func gatesOf(spec *v1alpha1.BlueGreenStrategy) (g gates) {
	add := func(step v1alpha1.Step, name snapshot.Gate) {
		g.steps, g.names = append(g.steps, step), append(g.names, name)
	}
	manual := !ptr.Deref(spec.AutoPromotionEnabled, true)
	switch {
	case spec.PrePromotionAnalysis != nil:
		add(v1alpha1.Step{Analysis: spec.PrePromotionAnalysis}, snapshot.Gate{
			Field: field + ".prePromotionAnalysis", Passed: "Rollout passed its pre-promotion analysis",
			RunSuffix: "pre", RunType: "PrePromotion", Failure: "Blue/green pre-promotion analysis phase error/failed",
		})
	case manual, spec.AutoPromotionSeconds > 0, spec.PreviewReplicaCount != nil:
		add(v1alpha1.Step{}, snapshot.Gate{Field: field + ".previewReplicaCount", Passed: "Rollout has its preview pods"})
	}
	switch {
	case manual:
		add(v1alpha1.Step{Pause: &v1alpha1.Pause{}}, snapshot.Gate{Field: field + ".autoPromotionEnabled", Passed: "Rollout is approved"})
	case spec.AutoPromotionSeconds > 0:
		pause := &v1alpha1.Pause{Duration: new(intstr.FromInt32(spec.AutoPromotionSeconds))}
		add(v1alpha1.Step{Pause: pause}, snapshot.Gate{Field: field + ".autoPromotionSeconds", Passed: "Rollout is approved"})
	}
	g.approval = len(g.steps)
	if spec.PostPromotionAnalysis != nil {
		add(v1alpha1.Step{Analysis: spec.PostPromotionAnalysis}, snapshot.Gate{
			Field: field + ".postPromotionAnalysis", Passed: "Rollout passed its post-promotion analysis",
			RunSuffix: "post", RunType: "PostPromotion", Failure: "Blue/green post-promotion analysis phase error/failed",
		})
	}
	return g
}

// runOf returns the field of a status that names a step's run, or nil if the
// step is no analysis.
func (g *gates) runOf(status *v1alpha1.BlueGreenStatus, index int) **v1alpha1.CurrentAnalysisRun {
	switch {
	case index >= len(g.steps) || g.steps[index].Analysis == nil:
		return nil
	case index < g.approval:
		return &status.PrePromotionAnalysisRunStatus
	}
	return &status.PostPromotionAnalysisRunStatus
}

// The reasons of the condition conditions.Approval.
const (
	// fastRollback outlasts the scale-down deadline by which it was recognised.
	fastRollback = "FastRollback"
	// withheld says that the active Service selects a revision that is not approved.
	withheld = "Withheld"
)

// noted returns the hash that the stored status has for a reason, or "".
func (s *Strategy) noted(reason string) string {
	if c := conditions.Find(s.ro.Status.Conditions, conditions.Approval); c != nil && c.Reason == reason {
		return c.Message
	}
	return ""
}

// storedIndex returns the step that the stored status is at. It is derived from
// upstream's fields, so that either controller can go on from the other's.
func (s *Strategy) storedIndex() int {
	status, own := &s.ro.Status, &s.ro.Status.BlueGreen
	passed := func(run *v1alpha1.CurrentAnalysisRun) bool {
		return run != nil && run.Status == v1alpha1.AnalysisSuccessful
	}
	paused := slices.ContainsFunc(status.PauseConditions, func(c v1alpha1.PauseCondition) bool { return c.Reason == v1alpha1.PausedBeforeSwitch })
	analysed := s.spec.PrePromotionAnalysis == nil || passed(own.PrePromotionAnalysisRunStatus)
	// Upstream can leave the checkpoint of an earlier revision set.
	approved := s.wasSwitched() || own.ScaleUpPreviewCheckPoint && !paused && analysed
	previewed := passed(own.PrePromotionAnalysisRunStatus) || s.spec.PrePromotionAnalysis == nil && (paused || status.ControllerPause)
	switch {
	case status.CurrentPodHash == "", status.AbortedAt != nil:
		return 0
	case status.CurrentPodHash == status.StableRS, approved && passed(own.PostPromotionAnalysisRunStatus):
		return len(s.steps)
	case approved:
		return s.approval
	case previewed && s.approval > 1:
		return 1
	}
	return 0
}

// StepHash implements the strategy's seam. The status holds no hash, so an edit
// is told by the run that has been passed on the way to the pause.
func (s *Strategy) StepHash(facts *snapshot.Snapshot) progress.StepHash {
	status, index := &s.ro.Status, facts.Outline.Stored.Index
	// A hash is left from the steps of another strategy.
	changed := status.CurrentStepHash != ""
	if named, spec := status.BlueGreen.PrePromotionAnalysisRunStatus, s.spec.PrePromotionAnalysis; named != nil && spec != nil && index > 0 && index < s.approval {
		run, _ := facts.Runs().Get(named.Name)
		changed = changed || run != nil && !analysis.IsFrom(run, analysis.Digest(spec))
	}
	return progress.StepHash{Changed: changed}
}

// approved reports whether the update may have the active Service.
func (s *Strategy) approved(at *progress.Progress) bool {
	switch {
	case !at.Updating() || at.Abort:
		return false
	case at.Invalid():
		// A mistake may have hidden the gates, and approves nothing.
		return at.Hash == s.ro.Status.CurrentPodHash && s.wasApproved()
	}
	return at.Steps.Index >= s.approval
}

// wasApproved reports whether the stored status has an approval of its update.
func (s *Strategy) wasApproved() bool {
	status := &s.ro.Status
	return status.CurrentPodHash != status.StableRS && (status.BlueGreen.ScaleUpPreviewCheckPoint || s.wasSwitched())
}

// wasSwitched reports whether the stored status has a switch that counts as an
// approval. Without previewReplicaCount, that is upstream's only record of one.
func (s *Strategy) wasSwitched() bool {
	status := &s.ro.Status
	return status.BlueGreen.ActiveSelector == status.CurrentPodHash && s.noted(withheld) != status.CurrentPodHash
}

// storesApproval reports whether the status is to have an approval, which then
// outlasts any edit of the gates. active is the hash that the active Service selects.
func (s *Strategy) storesApproval(facts *snapshot.Snapshot, at *progress.Progress, active string) bool {
	switch {
	// The revision in hand may be stable, if the update's ReplicaSet is gone.
	case at.Invalid():
		return !at.Abort && s.wasApproved()
	// With no gate to pass, a user can still add one until the switch is due.
	case s.approval == 0 && active != at.Hash && at.Current.Available() < facts.Replicas:
		return s.approved(at) && !at.StartedOver && s.wasApproved()
	}
	return s.approved(at)
}
