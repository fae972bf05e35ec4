package bluegreen

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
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

// storedIndex returns the step that the update is at. It goes by what has been
// passed, as an edit of the gates changes their numbers.
func (s *Strategy) storedIndex() int {
	status, own := &s.ro.Status, &s.ro.Status.BlueGreen
	passed := func(run *v1alpha1.CurrentAnalysisRun) bool {
		return run != nil && run.Status == v1alpha1.AnalysisSuccessful
	}
	paused := slices.ContainsFunc(status.PauseConditions, func(c v1alpha1.PauseCondition) bool { return c.Reason == v1alpha1.PausedBeforeSwitch })
	previewed := passed(own.PrePromotionAnalysisRunStatus) || s.spec.PrePromotionAnalysis == nil && (paused || status.ControllerPause)
	switch {
	case s.stored.Hash == "", s.stored.Abort:
		return 0
	case s.atRest, s.stored.Approved && passed(own.PostPromotionAnalysisRunStatus):
		return len(s.steps)
	case s.stored.Approved:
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
