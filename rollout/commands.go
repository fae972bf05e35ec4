package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
)

// The commands are the merge patches that kubectl argo rollouts sends. They
// carry no resourceVersion, so they land whatever a controller is doing. Each
// takes a Rollout in any form that NewState does.

// fields is the JSON of a merge patch's spec or status.
type fields map[string]any

func command(rollout metav1.Object, name string, decide func(*v1alpha1.Rollout) (status, spec fields)) (changes patch.Changes, err error) {
	ro, err := store.Expect[*v1alpha1.Rollout](kinds.Rollout, rollout)
	if err != nil {
		return changes, err
	}
	status, spec := decide(ro)
	write := patch.Write{Verb: patch.MergePatch, Target: kinds.Rollout.Ref(ro), Reason: name}
	if status != nil {
		write.Subresource, write.Body = "status", edit.JSON(fields{"status": status})
		changes.Writes = append(changes.Writes, write)
	}
	if spec != nil {
		write.Subresource, write.Body = "", edit.JSON(fields{"spec": spec})
		changes.Writes = append(changes.Writes, write)
	}
	return changes, nil
}

func fixed(status, spec fields) func(*v1alpha1.Rollout) (status, spec fields) {
	return func(*v1alpha1.Rollout) (fields, fields) { return status, spec }
}

func unpause(ro *v1alpha1.Rollout) fields {
	if ro.Spec.Paused {
		return fields{"paused": false}
	}
	return nil
}

// Promote ends a pause step, a blue-green pause or an inconclusive pause. If there
// is none it skips a canary's step in hand, even under spec.paused, which it
// unsets: [Resume] only undoes [Pause]. What it sends depends on the status, so
// read the Rollout afresh.
func Promote(rollout metav1.Object) (patch.Changes, error) {
	return command(rollout, "promote", func(ro *v1alpha1.Rollout) (status, spec fields) {
		var count int32
		if canary := ro.Spec.Strategy.Canary; canary != nil {
			count = int32(len(canary.Steps))
		}
		next := min(ptr.Deref(ro.Status.CurrentStepIndex, 0), count-1) + 1
		paused, run := len(ro.Status.PauseConditions) > 0, ro.Status.Canary.CurrentStepAnalysisRunStatus
		switch {
		case paused && ro.Status.ControllerPause && run != nil && run.Status == v1alpha1.AnalysisInconclusive:
			status = fields{"pauseConditions": nil, "controllerPause": false, "currentStepIndex": next}
		case paused:
			status = fields{"pauseConditions": nil}
		case count > 0:
			status = fields{"pauseConditions": nil, "currentStepIndex": next}
		}
		return status, unpause(ro)
	})
}

// PromoteFull skips all remaining steps and analyses, but not the wait for
// pods. It also unsets spec.paused.
func PromoteFull(rollout metav1.Object) (patch.Changes, error) {
	return command(rollout, "promote fully", func(ro *v1alpha1.Rollout) (status, spec fields) {
		if ro.Status.CurrentPodHash != ro.Status.StableRS {
			status = fields{"promoteFull": true}
		}
		return status, unpause(ro)
	})
}

// Abort returns the traffic to the stable revision.
func Abort(rollout metav1.Object) (patch.Changes, error) {
	return command(rollout, "abort", fixed(fields{"abort": true}, nil))
}

// Retry starts an aborted update again from its first step.
func Retry(rollout metav1.Object) (patch.Changes, error) {
	return command(rollout, "retry", fixed(fields{"abort": false}, nil))
}

// Pause sets spec.paused, which keeps the update from going further.
func Pause(rollout metav1.Object) (patch.Changes, error) {
	return command(rollout, "pause", fixed(nil, fields{"paused": true}))
}

// Resume undoes [Pause], and skips no step.
func Resume(rollout metav1.Object) (patch.Changes, error) {
	return command(rollout, "resume", fixed(nil, fields{"paused": false}))
}

// Restart has the pods that were created before a time replaced, from then on.
// The zero time calls a restart off.
func Restart(rollout metav1.Object, at time.Time) (patch.Changes, error) {
	return command(rollout, "restart", fixed(nil, fields{"restartAt": metav1.NewTime(at)}))
}
