package judge

import (
	"fmt"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Standing is G8, and G6 for every withdrawn revision, when the controller of the i-th
// Rollout has nothing to write. seen is now, less the lag of its cache, and settled says that
// it waits for no proxy either. It returns the harm that the stable revision could end, or "".
func (j *Judge) Standing(w object.World, i int, seen time.Time, settled bool) string {
	s, app, view := j.subjects[i], j.App(w, i), dataplane.ViewOf(w)
	if app.Replicas() == 0 || s.stable == "" && !hasOneHash(w, app) {
		return ""
	}
	t := trial{subject: s, app: app, Write: Write{After: w}}
	for route := range routesOf(app, view.Routing) {
		if !app.Steers(route) {
			continue
		}
		legs := slices.DeleteFunc(view.Follow(route).Legs, func(leg dataplane.Leg) bool { return !app.IsLane(leg.Lane) })
		lane := stableLeg(view, app, route)
		stable := s.stablePods(app, withinReach(view, lane))
		dead := slices.IndexFunc(legs, func(leg dataplane.Leg) bool { return !leg.Answered })
		if dead >= 0 && stable > 0 && (settled || j.knownEverywhere(w, app, legs[dead].Lane, s.stable, seen)) {
			return fmt.Sprintf("requests to %s go unanswered, and stable has %d ready pods", legs[dead].Lane, stable)
		}
		for _, l := range loads(legs, app.Controls, sameSet) {
			if harm := t.harmOf(l, lane, stable, t.shareOncePinned(view)); harm != "" && settled && app.Routed() && !t.hasNoWayOut(view, lane, l.pod) {
				return fmt.Sprintf("%s is left with %.3g%% of %s, %s, and stable has %d ready pods", l.pod.Image, l.percent, route.Router, harm, stable)
			}
		}
	}
	// Users who have a version of their own are in no hurry, and may wait for a sign.
	if settled && !slices.ContainsFunc(app.Rollout.Status.Conditions, func(c v1alpha1.Condition) bool { return c.Reason == "NotArrived" }) {
		return t.looseUsers(view)
	}
	return ""
}

// shareOncePinned returns the most of any steered route that stable would have: the stable
// lane's share, on top of what other lanes send it.
func (t *trial) shareOncePinned(view dataplane.View) (percent float64) {
	for route := range routesOf(t.app, view.Routing) {
		if t.app.Steers(route) {
			lane := stableLeg(view, t.app, route)
			others := slices.DeleteFunc(view.Follow(route).Legs, func(leg dataplane.Leg) bool { return !t.app.IsLane(leg.Lane) || leg.Lane == lane.Lane })
			percent = max(percent, lane.Percent+others.Share(func(p *dataplane.Pod) bool { return t.isStablePod(t.app, p) }))
		}
	}
	return percent
}

// harmOf says what is wrong with a revision's load that so many stable pods could take.
func (t *trial) harmOf(l load, lane dataplane.Leg, stablePods int, oncePinned float64) string {
	allowed, replicas := t.allowed(l.pod.Set), t.app.Replicas()
	switch {
	case l.pod.Hash() == t.stable, t.servesUntilNextSwitch(l.pod):
	case allowed == 0 && (t.aborted || l.pod.Hash() != t.revision) && stablePods >= max(1, replicas-slack(t.app)):
		return "though it is withdrawn"
	case t.unknowable(): // what it had earned was lost with the steps
	case l.percent > allowed+wholeWeights && lane.Percent > 0 && slices.Contains(lane.Pods, l.pod) && !pinned(*lane.Part) &&
		stablePods >= max(1, podsFor(oncePinned, replicas)-slack(t.app), load{percent: oncePinned}.needs(replicas-slack(t.app))):
		return fmt.Sprintf("because %s selects every revision", lane.Lane)
	case stablePods < replicas:
	case l.percent > allowed+wholeWeights:
		return fmt.Sprintf("though it is allowed %.3g%%", allowed)
	case l.gap(t.demand) > slack(t.app) && !t.scaledByHand() && !t.pastThreshold(l.pods+slack(t.app), l.needs(t.demand)):
		return fmt.Sprintf("on %d ready pods", l.pods)
	}
	return ""
}

// hasNoWayOut reports whether no safe move takes a target group from a revision: the canary Service
// is missing or mislabelled, so there is no detour, and the group would reach a third revision if it were unpinned.
func (t *trial) hasNoWayOut(view dataplane.View, lane dataplane.Leg, pod *dataplane.Pod) bool {
	isThird := func(p *dataplane.Pod) bool { return !sameSet(p, pod) && !t.isStablePod(t.app, p) }
	return t.app.SteersTargetGroups(t.After) && !canBeSteered(t.After, t.app) && slices.Contains(lane.Pods, pod) && slices.ContainsFunc(withinReach(view, lane), isThird)
}

// withinReach returns the pods that a lane would select if it were unpinned.
func withinReach(view dataplane.View, lane dataplane.Leg) []*dataplane.Pod {
	if lane.Part == nil {
		return nil
	}
	open := *lane.Part
	open.Selector = unpinned(open.Selector)
	view.Routing, lane.Percent = view.Routing.With(open), 100
	return view.Follow(&dataplane.Route{Router: open.ID.Key, Destinations: []dataplane.Destination{lane.Destination}}).Legs[0].Pods
}

// knownEverywhere reports whether every proxy has the Rollout's stable lanes as they are. One
// that still serves from a dead lane's earlier selector must know of stable's pods too.
func (j *Judge) knownEverywhere(w object.World, app dataplane.App, dead dataplane.Lane, stable string, now time.Time) bool {
	lanes, isNew := stableLanes(app), j.PodsKnownAt(stable).After(now)
	return j.timing.Lag >= j.timing.settleOf(w, app) &&
		!slices.ContainsFunc(j.Stale(now), func(p StalePart) bool { return slices.Contains(lanes, p.ID) || isNew && p.Lane == dead })
}
