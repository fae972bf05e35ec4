package rollout

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
)

// Promote ends a pause step, a blue-green pause or an inconclusive pause. If there
// is none it skips a canary's step in hand, even under spec.paused, which it
// unsets: [Resume] only undoes [Pause].
//
// It approves the revision and the step that rollout shows. If the update has left
// those by the time that it is sent, [patch.Apply] returns [patch.ErrStale].
func Promote(rollout metav1.Object) (patch.Changes, error) {
	return approve(rollout, "promote", func(ro *v1alpha1.Rollout, p *edit.Patch) {
		status, path := &ro.Status, owner.StatusPath(ro)
		var count int32
		if canary := ro.Spec.Strategy.Canary; canary != nil {
			count = int32(len(canary.Steps))
		}
		p.Test(path.Key("currentStepIndex"), status.CurrentStepIndex)
		p.Test(path.Key("pauseConditions"), status.PauseConditions)
		edit.TestOmitEmpty(p, path.Key("currentStepHash"), status.CurrentStepHash)

		paused, run := len(status.PauseConditions) > 0, status.Canary.CurrentStepAnalysisRunStatus
		inconclusive := paused && status.ControllerPause && run != nil && run.Status == v1alpha1.AnalysisInconclusive
		if paused {
			p.Remove(path.Key("pauseConditions"))
		}
		if inconclusive {
			p.Remove(path.Key("controllerPause"))
		}
		if inconclusive || !paused && count > 0 {
			p.Set(path.Key("currentStepIndex"), min(ptr.Deref(status.CurrentStepIndex, 0), count-1)+1)
		}
	})
}

// PromoteAt is [Promote] for an approval that was given earlier, to the [Position] in some
// plan's [Progress]. Its error wraps [patch.ErrStale] if rollout is elsewhere, or aborted.
// It also fails if a blue-green update does not await an approval yet.
func PromoteAt(rollout metav1.Object, approved Position) (patch.Changes, error) {
	ro, err := store.Expect[*v1alpha1.Rollout](kinds.Rollout, rollout)
	if err != nil {
		return patch.Changes{}, err
	}
	status, stored := &ro.Status, record.Load(&ro.Status)
	at := Position{Revision: status.CurrentPodHash, Step: int(ptr.Deref(status.CurrentStepIndex, int32(stored.Index))), Attempt: stored.Attempt, StepHash: status.CurrentStepHash}
	switch {
	case status.Abort || status.AbortedAt != nil:
		return patch.Changes{}, fmt.Errorf("%w: the update of %s has been aborted", patch.ErrStale, owner.Ref(ro))
	case at != approved:
		return patch.Changes{}, fmt.Errorf("%w: the approval is for %+v, and %s is at %+v", patch.ErrStale, approved, owner.Ref(ro), at)
	}
	changes, err := Promote(ro)
	if err == nil && len(changes.Writes) == 0 {
		err = fmt.Errorf("%s awaits no approval; approve it once it is paused", owner.Ref(ro))
	}
	return changes, err
}

// PromoteFull skips all remaining steps and analyses of the revision that rollout
// shows, but not the wait for pods. It also unsets spec.paused. If that revision has
// been replaced or aborted by the time that it is sent, [patch.Apply] returns [patch.ErrStale].
func PromoteFull(rollout metav1.Object) (patch.Changes, error) {
	return approve(rollout, "promote fully", func(ro *v1alpha1.Rollout, p *edit.Patch) {
		if ro.Status.CurrentPodHash != ro.Status.StableRS {
			p.Set(owner.StatusPath(ro).Key("promoteFull"), true)
		}
	})
}

// approve binds a change of the status, and the end of spec.paused, to the revision
// in hand. It must not undo an abort that the user has not seen.
func approve(rollout metav1.Object, command string, change func(*v1alpha1.Rollout, *edit.Patch)) (changes patch.Changes, err error) {
	ro, err := store.Expect[*v1alpha1.Rollout](kinds.Rollout, rollout)
	if err != nil {
		return changes, err
	}
	var status, spec edit.Patch
	if hash := ro.Status.CurrentPodHash; hash != "" {
		status.Test(owner.StatusPath(ro).Key("currentPodHash"), hash)
		status.Test(owner.StatusPath(ro).Key("abortedAt"), ro.Status.AbortedAt)
		spec.Test(owner.StatusPath(ro).Key("currentPodHash"), hash)
		change(ro, &status)
	}
	if !status.Empty() {
		changes.Writes = append(changes.Writes, status.WriteIfTestsPass(owner.Kind(ro), ro, command))
		changes.Writes[0].Subresource = "status"
	}
	if path := owner.SpecPath(ro); ro.Spec.Paused && path != "" {
		spec.Set(path.Key("paused"), false)
		changes.Writes = append(changes.Writes, spec.WriteIfTestsPass(owner.Kind(ro), ro, command))
	}
	return changes, nil
}
