package judge

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
)

// These stand for a blue-green Rollout's analyses where a step's index belongs.
const (
	prePromotion  = -2
	postPromotion = -3
)

// approval is what the judge remembers of a blue-green revision's way to the switch.
type approval struct {
	// promoted means that a user has ended the pause, or that its time has run out.
	promoted bool
	// approved means that the status has said so, which no later edit undoes.
	approved bool
}

func switchPause(status *v1alpha1.RolloutStatus) *v1alpha1.PauseCondition {
	for i, c := range status.PauseConditions {
		if c.Reason == v1alpha1.PausedBeforeSwitch {
			return &status.PauseConditions[i]
		}
	}
	return nil
}

// lacksApproval returns the evidence for the switch that is missing, or "".
func (h *history) lacksApproval(app dataplane.App) string {
	switch spec := app.BlueGreen; {
	case spec == nil, h.approved, h.skipsSteps(app):
	case spec.PrePromotionAnalysis != nil && !h.proves(app, prePromotion, time.Time{}):
		return fmt.Sprintf("revision %s is approved, and no pre-promotion AnalysisRun of this attempt and this spec has succeeded", h.revision)
	case !h.promoted && (spec.AutoPromotionSeconds > 0 || !ptr.Deref(spec.AutoPromotionEnabled, true)):
		return fmt.Sprintf("revision %s is approved, and its pause has neither run out nor been promoted", h.revision)
	}
	return ""
}

// lacksVerdict is lacksApproval for becoming stable.
func (h *history) lacksVerdict(app dataplane.App, now time.Time) string {
	if spec := app.BlueGreen; spec != nil && spec.PostPromotionAnalysis != nil && !h.proves(app, postPromotion, now) {
		return fmt.Sprintf("revision %s becomes stable, and no post-promotion AnalysisRun of this attempt and this spec has succeeded", h.revision)
	}
	return h.lacksApproval(app)
}

// followApproval is G7 for a status that the controller wrote.
func (h *history) followApproval(was *v1alpha1.RolloutStatus, app dataplane.App, now time.Time) (lack string) {
	spec, is := app.BlueGreen, &app.Rollout.Status
	if spec == nil {
		return ""
	}
	if is.AbortedAt != nil {
		h.approval = approval{}
		h.runs = slices.DeleteFunc(slices.Clone(h.runs), func(r run) bool { return r.evidence })
		return ""
	}
	if pause := switchPause(was); pause != nil && was.CurrentPodHash == h.revision && ptr.Deref(spec.AutoPromotionEnabled, true) {
		h.promoted = h.promoted || !pause.StartTime.Add(time.Duration(spec.AutoPromotionSeconds)*time.Second).After(now)
	}
	if is.BlueGreen.ScaleUpPreviewCheckPoint {
		lack, h.approved = h.lacksApproval(app), true
	}
	return lack
}

// followPromote believes what a user, or another controller, writes into the status.
func (h *history) followPromote(was, is *v1alpha1.RolloutStatus) {
	switch {
	case is.CurrentPodHash == "":
		h.approval = approval{}
	case is.CurrentPodHash != was.CurrentPodHash:
		h.promoted = is.ControllerPause && len(is.PauseConditions) == 0
		h.approved = is.BlueGreen.ScaleUpPreviewCheckPoint || is.BlueGreen.ActiveSelector == is.CurrentPodHash
	case switchPause(was) != nil && switchPause(is) == nil:
		h.promoted = true
	}
}
