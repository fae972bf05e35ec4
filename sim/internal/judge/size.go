package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// size is what the judge remembers for when spec.replicas is unset.
type size struct {
	// reported and scaledFor are the replica counts under which the controller last
	// wrote the Rollout, and last scaled a ReplicaSet.
	reported, scaledFor int
	// lastSet is the last spec.replicas that was set.
	lastSet int
	// recorded is reported, for as long as the status has it.
	recorded int
	// running stands for an unset spec.replicas. It is 0 while that is set.
	running int
}

// followSize fixes the running size when spec.replicas is removed, so that a
// controller which then takes pods away does not lower it.
func (s *subject) followSize(c event, previous *object.Object) {
	app := s.app(c.after)
	if app.Rollout.Status.CurrentPodHash == "" {
		s.recorded = 0
	}
	switch {
	case app.Rollout.Spec.Replicas != nil:
		s.running, s.lastSet = 0, app.Replicas()
	case s.running > 0 && (c.byController || podsAsked(c.after, app) > 0):
	case podsAsked(c.after, app) == 0 && s.recorded > 0:
		s.running = s.recorded
	case podsAsked(c.after, app) == 0:
		s.running = max(1, workloadReplicas(app))
	default:
		pods := podsAsked(c.after, app)
		if s.stable != "" && app.Rollout.Status.StableRS == "" {
			pods -= workloadReplicas(app) // only a lost status makes it look as if that were being replaced
		}
		scaledFor := cmp.Or(s.scaledFor, replicasOf(revisionOf(c.after, app, s.stable)), pods)
		s.running = min(scaledFor, cmp.Or(s.reported, scaledFor))
	}
	switch {
	case c.planOf != app.Key, app.Rollout.Spec.Replicas == nil:
	case s.latest != previous:
		if s.reported = app.Replicas(); app.Rollout.Status.CurrentPodHash != "" {
			s.recorded = s.reported
		}
	case podsAsked(c.before, app) != podsAsked(c.after, app):
		s.scaledFor = app.Replicas()
	}
}

// atLargestSize returns the Rollout as it bounds pods from above, or what an abort waits for. If spec.replicas is
// removed while it is being raised, or lowered in a status that is then lost, either size is the running one.
func (s *subject) atLargestSize(app dataplane.App) dataplane.App {
	app.Size = max(app.Size, cmp.Or(s.recorded, s.scaledFor))
	return app
}

// podsAsked counts the pods that the Rollout's ReplicaSets ask for, and those of
// a workload that it is still replacing.
func podsAsked(w object.World, app dataplane.App) (n int) {
	for _, rs := range w.In(object.ReplicaSet, app.Key.Namespace) {
		if app.Owns(rs) {
			n += replicasOf(rs)
		}
	}
	if n > 0 && app.Rollout.Status.StableRS == "" {
		n += workloadReplicas(app)
	}
	return n
}

// madeUpReplicas is G4 for a write that spells out an unset spec.replicas. While
// a change of size is under way, either size is the running one.
func (s *subject) madeUpReplicas(w Write) string {
	app, is := s.app(w.Before), object.As[v1alpha1.Rollout](w.After.Get(w.Target))
	if w.Target != app.Key || app.Rollout.Spec.Replicas != nil || is == nil || is.Spec.Replicas == nil {
		return ""
	}
	n, stable := int(*is.Spec.Replicas), replicasOf(revisionOf(w.Before, app, s.stable))
	// With the status and stable gone, only the other ReplicaSets can tell a size.
	tells := func(rs *object.Object) bool {
		return s.recorded == 0 && stable == 0 && app.Owns(rs) && rs.Meta.Annotations["rollout.argoproj.io/desired-replicas"] == strconv.Itoa(n)
	}
	if n == app.Replicas() || n == stable && stable == s.lastSet || slices.ContainsFunc(w.Before.In(object.ReplicaSet, app.Key.Namespace), tells) || n > app.Replicas() && (n == s.reported || n == s.scaledFor || s.stable == "" && n == workloadReplicas(app) || n == stable || n == replicasOf(revisionOf(w.Before, app, s.revision))) {
		return ""
	}
	return fmt.Sprintf("spec.replicas of %s was unset at a size of %d, and is set to %d", app.Key, app.Replicas(), n)
}

// risenDemand returns spec.replicas if that many pods are ready, and else the demand as it was.
func (s *subject) risenDemand(w object.World, app dataplane.App) int {
	if n := app.Replicas(); n > s.demand && dataplane.Count(dataplane.Serving(w), func(p *dataplane.Pod) bool { return app.Has(p) || app.Tries(p) }) >= n {
		return n
	}
	return s.demand
}
