package rollout

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/owner"
)

// The commands make the changes that kubectl argo rollouts makes. They carry no
// resourceVersion, so they land whatever a controller is doing. Each takes a Rollout in
// any form that NewState does.

// Abort returns the traffic to the stable revision.
func Abort(rollout metav1.Object) (patch.Changes, error) {
	return setField(rollout, "abort", owner.StatusPath, "abort", true)
}

// Retry starts an aborted update again from its first step.
func Retry(rollout metav1.Object) (patch.Changes, error) {
	return setField(rollout, "retry", owner.StatusPath, "abort", false)
}

// Pause sets spec.paused, which keeps the update from going further.
func Pause(rollout metav1.Object) (patch.Changes, error) {
	return setField(rollout, "pause", owner.SpecPath, "paused", true)
}

// Resume undoes [Pause], and skips no step.
func Resume(rollout metav1.Object) (patch.Changes, error) {
	return setField(rollout, "resume", owner.SpecPath, "paused", false)
}

// Restart has the pods that were created before a time replaced, from then on.
// The zero time calls a restart off.
func Restart(rollout metav1.Object, at time.Time) (patch.Changes, error) {
	return setField(rollout, "restart", owner.SpecPath, "restartAt", metav1.NewTime(at))
}

func setField[T any](rollout metav1.Object, command string, within func(*v1alpha1.Rollout) edit.Path, field string, value T) (patch.Changes, error) {
	ro, err := store.Expect[*v1alpha1.Rollout](kinds.Rollout, rollout)
	if err != nil {
		return patch.Changes{}, err
	}
	if within(ro) == "" {
		return patch.Changes{}, fmt.Errorf("cannot %s %s: its Kind has no SpecPath; give it one, or edit the object", command, owner.Ref(ro))
	}
	path := within(ro).Key(field)
	write := patch.Write{Verb: patch.MergePatch, Target: owner.Ref(ro), Body: edit.JSON(path.Around(value)), Reason: command}
	if path.Keys()[0] == "status" {
		write.Subresource = "status"
	}
	return patch.Changes{Writes: []patch.Write{write}}, nil
}
