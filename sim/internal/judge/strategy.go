package judge

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// strategies is what the judge remembers of a Rollout's spec.strategy.
type strategies struct {
	// asked is the spec's, and inForce the one that writes are judged by.
	asked, inForce *dataplane.Strategy
	// accepted was in force when the status last reported a valid spec, and valid is
	// that version of the Rollout. Until then they are nil and the manifest.
	accepted *dataplane.Strategy
	valid    *object.Object
	// invalid means that asked is not in force because of a mistake, and refused
	// that only the status says so.
	invalid, refused bool
	// resolved means that the judge has once found all that an accepted spec names. With a caller's router it may not.
	resolved bool
	// lost means that the status has been lost since accepted was in it.
	lost bool
	// earlier and copies are replaced and never changed.
	earlier []earlier
	copies  []copied
}

// apply puts a Rollout under the strategy in force, and the earlier ones that are followed.
func (s *strategies) apply(w object.World, app dataplane.App) dataplane.App {
	if app.Strategy != s.inForce {
		app = app.Under(w, s.inForce)
	}
	for _, e := range s.earlier {
		if e.followed && e.Steering != s.inForce.Steering {
			app.Former = append(app.Former, app.Under(w, e.Strategy))
		}
	}
	return app
}

// unknowable reports whether neither the spec nor the status names the lanes and routers
// in force. The status can then tell only of the mistake.
func (s *strategies) unknowable() bool {
	return s.lost && s.invalid && s.asked.Steering != s.inForce.Steering
}

func (s *strategies) appendMemory(text []byte) []byte {
	if text = fmt.Append(text, s.invalid, s.refused, s.resolved, s.lost, s.accepted == nil); s.accepted != nil && s.accepted.Text != s.asked.Text {
		text = fmt.Append(text, s.accepted.Text, s.inForce.Text)
	}
	for _, e := range s.earlier {
		if e.followed && e.Steering != s.inForce.Steering {
			text = fmt.Append(text, e.Steering, e.rested)
		}
	}
	return text
}

// followStrategy works out which strategy is in force after a change. A plan moves
// traffic before it reports, so an edit counts at once unless it is plainly wrong;
// the status then has the last word on whether it is valid.
func (s *subject) followStrategy(c event, previous *object.Object) {
	was, is := object.As[v1alpha1.Rollout](previous), object.As[v1alpha1.Rollout](s.latest)
	if asked := dataplane.StrategyOf(s.latest); asked.Text != s.asked.Text || asked.Steering != s.asked.Steering {
		s.note(s.asked, false)
		// An edit of an annotation is no new generation, so no status need answer it.
		s.asked, s.refused = asked, s.refused && was.UID == is.UID && was.Generation == is.Generation
	}
	reports := c.byController && s.latest != previous && is.Status.ObservedGeneration == fmt.Sprint(is.Generation)
	s.noteCopies(c)
	statusLost := (was.Status.CurrentPodHash == "" || is.Status.CurrentPodHash == "") && !s.restore(c.after)
	// The first status may be that of a controller which is being replaced.
	accepts := (reports || s.accepted == nil) && is.Status.CurrentPodHash != "" && invalidity(is) == ""

	if s.accepted == nil || s.accepted.Text == s.asked.Text {
		s.inForce, s.invalid, s.refused = s.asked, false, false
	} else {
		sound := plausible(c.after, s.latest)
		if accepts || reports && (invalidity(is) != invalidity(was) || is.Status.ObservedGeneration != was.Status.ObservedGeneration) {
			// A lane's labels stay a mistake when a missing object is back.
			s.refused = invalidity(is) != "" && (sound || givesLaneAway(c.after, dataplane.AppOf(c.after, s.latest)))
		}
		s.invalid = s.refused || !sound && !accepts
		if s.inForce = s.choose(c.after, &was.Status, statusLost); s.inForce.Steering != s.accepted.Steering {
			s.note(s.accepted, true)
		}
	}
	// What only the status named is its user's again.
	for i := range s.earlier {
		s.follow(i, s.earlier[i].followed && !statusLost && !s.lost)
	}
	if s.lost = s.lost || s.accepted != nil && is.Status.CurrentPodHash == "" && statusLost; accepts {
		s.accepted, s.valid, s.lost = s.inForce, s.latest, false
		s.resolved = s.resolved || dataplane.AppOf(c.after, s.latest).Under(c.after, s.inForce).Resolves(dataplane.RoutingOf(c.after))
	}
	s.followEarlier(c)
}

// confirmRefusal believes a status that still reports a mistake in an edit which looks sound.
func (s *subject) confirmRefusal() {
	if s.accepted != nil && s.accepted.Text != s.asked.Text && !s.invalid && invalidity(object.As[v1alpha1.Rollout](s.latest)) != "" {
		s.refused, s.invalid, s.inForce = true, true, s.accepted
	}
}

// choose returns the strategy in force when the spec's is not the accepted one.
func (s *subject) choose(w object.World, was *v1alpha1.RolloutStatus, statusLost bool) *dataplane.Strategy {
	app, blueGreen := dataplane.AppOf(w, s.latest), s.asked.BlueGreen != nil
	// An update that a user has retried begins when the controller sees that.
	seen := s.history
	seen.aborted = seen.aborted || was.AbortedAt != nil
	updating := func() bool { return seen.updating(w, app.Under(w, s.accepted)) }
	// Once the status is about this spec, its weights say whether a router is still steered.
	keepsRouters := func() bool {
		answered := app.Rollout.Status.ObservedGeneration == fmt.Sprint(app.Rollout.Generation)
		return s.accepted.Routed() && !s.asked.Routed() && (app.Rollout.Status.Canary.Weights != nil || !answered && (updating() || s.runsOthers(w, app)))
	}
	switch {
	case s.invalid:
		return s.accepted
	case statusLost:
		return s.asked // with the status, the controller has lost the other
	case blueGreen != (s.accepted.BlueGreen != nil):
		if app.Rollout.Status.CurrentPodHash == "" || blueGreen != dataplane.ReportsBlueGreen(s.latest) {
			return s.accepted
		}
	case s.lost, podsAsked(w, app)+workloadReplicas(app) == 0 && (app.Replicas() == 0 || !keepsRouters()):
	case s.resolved && !canBeSteered(w, app.Under(w, s.accepted)) && (podsAsked(w, app) == 0 || !keepsRouters()):
	case keepsRouters(),
		!slices.Equal(s.asked.LaneIDs(app.Key), s.accepted.LaneIDs(app.Key)) && s.accepted.Routed() == s.asked.Routed() && updating():
		return s.asked.SteeringAs(s.accepted)
	}
	return s.asked
}

// plausible is false for a spec with a mistake that shows in what requests would do.
func plausible(w object.World, rollout *object.Object) bool {
	app := dataplane.AppOf(w, rollout)
	if spec := app.Rollout.Spec.Strategy; app.Rollout.SpecError != nil || spec.Canary != nil && spec.BlueGreen != nil || !app.CanIdentify() {
		return false
	}
	return (!app.Routed() || ptr.Deref(app.Canary.TrafficRouting.MaxTrafficWeight, 100) > 0) && app.Resolves(dataplane.RoutingOf(w))
}

// invalidity returns the mistake that a status reports, or "".
func invalidity(ro *v1alpha1.Rollout) string {
	for _, c := range ro.Status.Conditions {
		if c.Type == "InvalidSpec" && c.Status == corev1.ConditionTrue {
			return c.Type + ": " + c.Message
		}
	}
	return ""
}

// Correction returns the last valid version of the i-th Rollout if an edit has made
// its strategy plainly wrong, or has changed its kind in mid-update and is refused. Otherwise it is nil.
func (j *Judge) Correction(w object.World, i int) *object.Object {
	s := &j.subjects[i]
	untimely := s.refused && (s.asked.BlueGreen == nil) != (s.inForce.BlueGreen == nil) && (s.updating(w, s.app(w)) || s.runsOthers(w, s.app(w)) || slices.ContainsFunc(dataplane.Serving(w), s.app(w).Tries) ||
		!s.aborted && (s.revision != s.stable || s.stableIsGone(w, s.app(w))))
	if dataplane.StrategyOf(s.valid).Text == s.asked.Text || !untimely && plausible(w, s.latest) {
		return nil
	}
	return s.valid
}

// Uncorrected judges the i-th Rollout when it has come to rest and is in need of a
// [Judge.Correction]: it must say so, and still follow spec.replicas. It returns "" if so.
func (j *Judge) Uncorrected(w object.World, i int, sick bool) string {
	app, s := j.App(w, i), &j.subjects[i]
	if invalidity(app.Rollout) == "" {
		return fmt.Sprintf("the strategy of %s has a mistake, and the status does not report InvalidSpec", app.Key)
	}
	if sick || s.unknowable() || s.stable != app.Rollout.Status.StableRS || revisionOf(w, app, s.stable) == nil {
		return ""
	}
	if n := dataplane.Count(dataplane.Serving(w), app.Has); n < app.Replicas() {
		return fmt.Sprintf("%s is invalid, and has come to rest with %d ready pods and not %d", app.Key, n, app.Replicas())
	}
	return ""
}
