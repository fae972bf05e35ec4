package judge

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// handBackFinalizer keeps a Rollout until its workload has the traffic.
const handBackFinalizer = "trafficshift/hand-back"

// deleted reports whether a Rollout is gone or going.
func deleted(w object.World, app dataplane.App) bool {
	live := w.Get(app.Key)
	return live == nil || live.Terminating()
}

// changedFinalizers is G4 for a Rollout's finalizers.
func (t *trial) changedFinalizers() string {
	before := t.Before.Get(t.Target)
	if t.Target != t.app.Key || before == nil {
		return ""
	}
	var finalizers []string
	if after := t.After.Get(t.Target); after != nil {
		finalizers = after.Meta.Finalizers
	}
	others := func(all []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return name == handBackFinalizer })
	}
	switch {
	case !slices.Equal(others(before.Meta.Finalizers), others(finalizers)):
		return fmt.Sprintf("the finalizers of %s went from %q to %q", t.Target, before.Meta.Finalizers, finalizers)
	case len(finalizers) > len(before.Meta.Finalizers) && t.app.Rollout.Spec.WorkloadRef == nil:
		return fmt.Sprintf("%s gets a finalizer, and has no workload to hand back to", t.Target)
	}
	return ""
}

// hasNoHeir reports whether a write lets a deleted Rollout go whose workload has no
// ready pod or whose progress deadline has passed, or ends an orphaned arm. The
// requests that are then lost are lost by the user's deletion.
func (t *trial) hasNoHeir() bool {
	was := t.Before.Get(t.Target)
	isArm := was != nil && was.Meta.Annotations[dataplane.ArmAnnotation] != ""
	if t.After.Get(t.app.Key) != nil {
		return isArm && deleted(t.After, t.app) && t.Before.OwnerOf(was) != nil && t.Before.OwnerOf(was).Owner() == nil
	}
	if isArm || !slices.ContainsFunc(dataplane.Serving(t.Before), t.app.Has) {
		return true
	}
	ro := t.was.Rollout
	overdue := ro.DeletionTimestamp != nil && !t.Now.Before(ro.DeletionTimestamp.Add(progressDeadline(ro)))
	return t.Target == t.app.Key && (overdue || !slices.ContainsFunc(dataplane.Serving(t.Before), func(p *dataplane.Pod) bool { return ofWorkload(t.app, p) }))
}

// Undeleted judges the i-th Rollout, if it has been deleted, when nothing is left to
// happen. It returns "" if the Rollout has let go of its requests and of itself.
func (j *Judge) Undeleted(w object.World, i int, sick bool) string {
	app, live := j.App(w, i), w.Get(j.subjects[i].latest.Key)
	switch {
	case !deleted(w, app) || j.subjects[i].accepted == nil:
	case live != nil && live.Awaits(handBackFinalizer) && !sick:
		return fmt.Sprintf("%s is deleted, and has come to rest with the finalizer %s", app.Key, handBackFinalizer)
	case live == nil && !slices.ContainsFunc(w.In(object.ReplicaSet, app.Key.Namespace), app.Owns):
		if lane, kept := keptFromWorkload(app, dataplane.ViewOf(w)); kept {
			return fmt.Sprintf("%s is gone, and %s does not reach the pods of %s", app.Key, lane, app.Workload.Key)
		}
	}
	return ""
}
