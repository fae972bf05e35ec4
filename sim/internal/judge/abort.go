package judge

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Delay is how far the controller's cache is behind the cluster.
type Delay struct {
	// Lag is the sum of the delays of all kinds.
	Lag time.Duration
	// StalledUntil is when the last stall that has begun ends.
	StalledUntil time.Time
}

// Elapse is G6. It must be told before time passes, up to a moment, with no
// change to the objects. It returns "" if no abort is overdue by then.
func (j *Judge) Elapse(w object.World, until time.Time, delay Delay) string {
	for i, s := range j.subjects {
		if s.heldSince.IsZero() {
			continue
		}
		if delay.StalledUntil.After(s.heldSince) {
			s.heldSince = delay.StalledUntil
			j.edit(i).heldSince = s.heldSince
		}
		app := j.App(w, i)
		if bound := j.timing.settleOf(w, app) + delay.Lag; !s.overdue && until.After(s.heldSince.Add(bound)) {
			j.edit(i).overdue = true
			return fmt.Sprintf("%s is aborted and stable can take the traffic, but after %s %s", app.Key, bound, s.abortedTraffic(dataplane.ViewOf(w), app))
		}
	}
	return ""
}

// Refused must be told of a write that the API server refused, and of when the
// controller will try again. An abort may wait for a write that it needs.
func (j *Judge) Refused(w object.World, target object.Key, retry time.Time) {
	for i, s := range j.subjects {
		if !s.heldSince.IsZero() && retry.After(s.heldSince) && carriesAbort(w, j.App(w, i), target) {
			j.edit(i).heldSince = retry
		}
	}
}

// aborts reports whether a write may be part of an abort. The retreat comes
// before the report, so it is told by its cause: the deadline, or a failure.
func (t *trial) aborts() bool {
	ro := t.app.Rollout
	expired := func(c v1alpha1.Condition) bool {
		return c.Type == "Progressing" && t.Now.After(c.LastUpdateTime.Add(progressDeadline(ro)))
	}
	failed := func(run *v1alpha1.CurrentAnalysisRun) bool {
		if run == nil {
			return false
		}
		return hasFailed(t.Before.Get(t.app.Key.Sibling(object.AnalysisRun, run.Name)))
	}
	// A full promotion stops naming the experiment, whose failure still counts.
	if slices.ContainsFunc(t.Before.Owned(object.Experiment, t.latest), func(ex *object.Object) bool {
		return hasFailed(ex) && (ro.Status.PromoteFull || ex.Name == ro.Status.Canary.CurrentExperiment)
	}) {
		return true
	}
	// A plugin may fail its step in the plan that comes to it.
	mayFail := func(index int, entered time.Time) bool {
		if index >= len(t.app.Canary.Steps) || t.app.Canary.Steps[index].Plugin == nil {
			return false
		}
		plugin, known := t.plugins[t.app.Canary.Steps[index].Plugin.Name]
		return !known || plugin.Fails && !entered.Truncate(time.Second).Add(plugin.After).After(t.Now)
	}
	return t.aborted || ro.Status.Abort || mayFail(t.app.Step(), t.entered) || mayFail(t.app.Step()+1, t.Now) ||
		failed(ro.Status.BlueGreen.PrePromotionAnalysisRunStatus) || failed(ro.Status.BlueGreen.PostPromotionAnalysisRunStatus) ||
		failed(ro.Status.Canary.CurrentBackgroundAnalysisRunStatus) || failed(ro.Status.Canary.CurrentStepAnalysisRunStatus) ||
		ro.Spec.ProgressDeadlineAbort && ro.Status.Phase == v1alpha1.RolloutProgressing && slices.ContainsFunc(ro.Status.Conditions, expired)
}

func hasFailed(o *object.Object) bool {
	return o != nil && (PhaseOf(o) == v1alpha1.AnalysisFailed || PhaseOf(o) == v1alpha1.AnalysisError)
}

// abortsByPods reports whether only the loss of its pods takes a revision's traffic: there is no
// router, or no lane can be pinned to the Deployment that rolls.
func abortsByPods(w object.World, app dataplane.App) bool {
	return !app.Ever(routed) || app.Rollout.Status.StableRS == "" && rolls(w, app)
}

// carriesAbort reports whether traffic returns to stable by a write to an object.
func carriesAbort(w object.World, app dataplane.App, key object.Key) bool {
	if abortsByPods(w, app) && (key.Kind == object.ReplicaSet || key.Kind == object.Service) {
		return true
	}
	// A router may keep an object of its own beside the user's.
	target := w.Get(key)
	return slices.Contains(app.Routers(dataplane.RoutingOf(w)), key) || target != nil && dataplane.RouterOf(target) != nil && controllersOwn(w, target) ||
		slices.ContainsFunc(stableLanes(app), func(id dataplane.PartID) bool { return id.Key == key })
}

// timeAbort starts, restarts or stops the time that an abort has to land.
func (s *subject) timeAbort(c event, app dataplane.App) {
	lanes := stableLanes(app)
	if !app.Routed() || abortsByPods(c.after, app) {
		// The canary lane has to leave the canary's pods before they can go.
		lanes = append(lanes, app.LaneIDs(app.Key)...)
	}
	changed := func(id dataplane.PartID) bool {
		return !dataplane.PartsOf(c.before.Get(id.Key)).Part(id).Equal(dataplane.PartsOf(c.after.Get(id.Key)).Part(id))
	}
	if s.aborted && !hasReadyPods(revisionOf(c.before, app, s.stable)) && hasReadyPods(revisionOf(c.after, app, s.stable)) {
		s.stableSince = c.now.Truncate(time.Second).Add(time.Second)
	}
	switch {
	case !s.aborted || deleted(c.after, app) || s.superseded(app) && (!s.invalid || app.Rollout.Status.CurrentPodHash == "") || s.abortedTraffic(dataplane.ViewOf(c.after), s.atLargestSize(app)) == "":
		s.heldSince, s.overdue = time.Time{}, false
	case s.heldSince.IsZero() || s.heldSince.Before(c.now) && slices.ContainsFunc(lanes, changed):
		if s.heldSince = c.now; s.stableSince.After(c.now) {
			s.heldSince = s.stableSince
		}
	}
}

// updating reports whether an update has begun, and has neither ended nor seen its abort land.
func (h *history) updating(w object.World, app dataplane.App) bool {
	if h.revision == "" || h.revision == h.stable || h.firstDeploy(app) {
		return false
	}
	if !h.aborted {
		return true
	}
	view, aborted := dataplane.ViewOf(w), func(p *dataplane.Pod) bool { return app.Controls(p) && p.Hash() == h.revision }
	for route := range routesOf(app, view.Routing) {
		if (app.Steers(route) || app.Manages(route)) && view.Follow(route).Legs.Share(aborted) > rounding {
			return true
		}
	}
	return !app.Routed() && slices.ContainsFunc(view.Pods, aborted)
}

// abortedTraffic describes the traffic that the aborted revision has and stable
// could take. It returns "" if there is none.
func (h *history) abortedTraffic(view dataplane.View, app dataplane.App) string {
	canary := func(p *dataplane.Pod) bool { return app.Controls(p) && p.Hash() == h.revision }
	replicas := app.Replicas()
	if replicas == 0 {
		return ""
	}
	if !app.Ever(routed) {
		if n := dataplane.Count(view.Pods, canary); n > 0 && h.stablePods(app, view.Pods) >= max(1, replicas-maxUnavailable(app)) {
			return fmt.Sprintf("revision %s still has %d ready pods", h.revision, n)
		}
		return ""
	}
	held, steered := "", false
	for route := range routesOf(app, view.Routing) {
		if app.Steers(route) {
			pods := stableLeg(view, app, route).Pods
			if app.BlueGreen != nil && route.Router == app.Active() {
				pods = withinReach(view, stableLeg(view, app, route))
			}
			if steered = true; h.stablePods(app, pods) < max(1, replicas-slack(app)) {
				return ""
			}
		} else if !app.Manages(route) {
			continue
		}
		legs := slices.DeleteFunc(view.Follow(route).Legs, func(leg dataplane.Leg) bool { return !app.IsLane(leg.Lane) })
		if share := legs.Share(canary); share > rounding && held == "" {
			held = fmt.Sprintf("revision %s still gets %.3g%% of route %q of %s", h.revision, share, route.Name, route.Router)
		}
	}
	if !steered {
		return ""
	}
	return held
}

func progressDeadline(ro *v1alpha1.Rollout) time.Duration {
	return time.Duration(ptr.Deref(ro.Spec.ProgressDeadlineSeconds, 600)) * time.Second
}
