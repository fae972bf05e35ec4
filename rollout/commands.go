package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/edit"
	"github.com/trafficshift/trafficshift/internal/kinds"
	"github.com/trafficshift/trafficshift/internal/optional"
	"github.com/trafficshift/trafficshift/patch"
)

// The commands are the merge patches that kubectl argo rollouts sends. They
// carry no resourceVersion, so they land whatever a controller is doing.

// fields is the JSON of a merge patch's spec or status.
type fields map[string]any

func command(ro *v1alpha1.Rollout, name string, status, spec fields) (changes patch.Changes) {
	write := patch.Write{Verb: patch.MergePatch, Target: kinds.Rollout.Ref(ro), Reason: name}
	if status != nil {
		write.Subresource, write.Body = "status", edit.JSON(fields{"status": status})
		changes.Writes = append(changes.Writes, write)
	}
	if spec != nil {
		write.Subresource, write.Body = "", edit.JSON(fields{"spec": spec})
		changes.Writes = append(changes.Writes, write)
	}
	return changes
}

func unpause(ro *v1alpha1.Rollout) fields {
	if ro.Spec.Paused {
		return fields{"paused": false}
	}
	return nil
}

// Promote ends a pause or, if there is none, skips the step in hand. It also
// unsets spec.paused. What it sends depends on ro's status, so read ro afresh.
func Promote(ro *v1alpha1.Rollout) patch.Changes {
	var count int32
	if canary := ro.Spec.Strategy.Canary; canary != nil {
		count = int32(len(canary.Steps))
	}
	next := min(optional.Or(ro.Status.CurrentStepIndex, 0), count-1) + 1
	paused, run := len(ro.Status.PauseConditions) > 0, ro.Status.Canary.CurrentStepAnalysisRunStatus
	var status fields
	switch {
	case paused && ro.Status.ControllerPause && run != nil && run.Status == v1alpha1.AnalysisInconclusive:
		status = fields{"pauseConditions": nil, "controllerPause": false, "currentStepIndex": next}
	case paused:
		status = fields{"pauseConditions": nil}
	case count > 0:
		status = fields{"pauseConditions": nil, "currentStepIndex": next}
	}
	return command(ro, "promote", status, unpause(ro))
}

// PromoteFull skips all remaining steps and analyses, but not the wait for
// pods. It also unsets spec.paused.
func PromoteFull(ro *v1alpha1.Rollout) patch.Changes {
	var status fields
	if ro.Status.CurrentPodHash != ro.Status.StableRS {
		status = fields{"promoteFull": true}
	}
	return command(ro, "promote fully", status, unpause(ro))
}

// Abort returns the traffic to the stable revision.
func Abort(ro *v1alpha1.Rollout) patch.Changes {
	return command(ro, "abort", fields{"abort": true}, nil)
}

// Retry starts an aborted update again from its first step.
func Retry(ro *v1alpha1.Rollout) patch.Changes {
	return command(ro, "retry", fields{"abort": false}, nil)
}

// Pause sets spec.paused, which keeps the update from going further.
func Pause(ro *v1alpha1.Rollout) patch.Changes {
	return command(ro, "pause", nil, fields{"paused": true})
}

// Resume undoes [Pause], and skips no step.
func Resume(ro *v1alpha1.Rollout) patch.Changes {
	return command(ro, "resume", nil, fields{"paused": false})
}

// Restart has the pods that were created before a time replaced, from then on.
func Restart(ro *v1alpha1.Rollout, at time.Time) patch.Changes {
	return command(ro, "restart", nil, fields{"restartAt": metav1.NewTime(at)})
}
