package judge

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Requests go on using a route or a lane that has left the spec.

// earlier is a strategy that a Rollout has had.
type earlier struct {
	*dataplane.Strategy
	// followed means that its lanes and routes have been steered, and are not released yet.
	followed bool
	// rested means that only stable has had pods since it left the spec. Its lanes could
	// have been released then, so a later update does not make that wrong.
	rested bool
}

func (s *strategies) note(strategy *dataplane.Strategy, steered bool) {
	switch i := slices.IndexFunc(s.earlier, func(e earlier) bool { return e.Text == strategy.Text && e.Steering == strategy.Steering }); {
	case i < 0:
		s.earlier = append(slices.Clip(s.earlier), earlier{Strategy: strategy, followed: steered})
	case steered:
		s.follow(i, true)
	}
}

func (s *strategies) follow(i int, followed bool) {
	if s.earlier[i].followed != followed {
		s.earlier = slices.Clone(s.earlier)
		s.earlier[i].followed, s.earlier[i].rested = followed, false
	}
}

func (s *strategies) rest(i int, rested bool) {
	if s.earlier[i].rested != rested {
		s.earlier = slices.Clone(s.earlier)
		s.earlier[i].rested = rested
	}
}

// everNamed returns a Rollout under each strategy whose fields the controller may change.
func (s *strategies) everNamed(w object.World, app dataplane.App) []dataplane.App {
	apps := []dataplane.App{app}
	if s.asked != s.inForce {
		apps = append(apps, app.Under(w, s.asked))
	}
	for _, e := range s.earlier {
		apps = append(apps, app.Under(w, e.Strategy))
	}
	return apps
}

// followEarlier stops following what has been released while only stable has pods:
// it is the user's again. It follows again what the controller steers again.
func (s *subject) followEarlier(c event) {
	app := dataplane.AppOf(c.after, s.latest).Under(c.after, s.inForce)
	for _, strategy := range app.Deselected(c.before, c.after) {
		s.note(strategy, true)
	}
	for i, e := range s.earlier {
		released := func(w object.World) bool {
			return unreleased(app, app.Under(w, e.Strategy), dataplane.RoutingOf(w)) == ""
		}
		switch {
		case e.Steering == s.inForce.Steering:
			s.rest(i, false)
		case e.followed:
			s.rest(i, e.rested || s.runsOneRevision(c.after, app))
			// With no pod left, the other kind of strategy, or one with no router, starts at once, and the weights stay as they are.
			startsOver := podsAsked(c.after, app)+workloadReplicas(app) == 0 && ((e.BlueGreen == nil) != (app.BlueGreen == nil) || e.Routed() && !app.Routed())
			s.follow(i, (!s.earlier[i].rested || !released(c.after)) && !startsOver && canBeSteered(c.after, app.Under(c.after, e.Strategy)))
		case c.planOf == app.Key:
			// A lane that the spec asks for, or its last valid version, is not steered for the earlier strategy.
			isBeside := func(other *dataplane.Strategy) bool {
				return unreleased(app.Under(c.after, other), app.Under(c.after, e.Strategy), dataplane.RoutingOf(c.after)) != ""
			}
			s.follow(i, released(c.before) && !released(c.after) && isBeside(s.asked) && isBeside(dataplane.StrategyOf(s.valid)))
		}
	}
}

// canBeSteered is false once something that a strategy names is gone, or its user has given
// a lane to other pods.
func canBeSteered(w object.World, app dataplane.App) bool {
	return app.Resolves(dataplane.RoutingOf(w)) && !givesLaneAway(w, app)
}

func givesLaneAway(w object.World, app dataplane.App) bool {
	routing := dataplane.RoutingOf(w)
	return slices.ContainsFunc(app.LaneIDs(app.Key), func(id dataplane.PartID) bool {
		return !object.Selects(unpinned(routing.Part(id).Selector), app.Template.Labels)
	})
}

// runsOneRevision reports whether only stable asks for pods, or only what serves in its place.
func (h *history) runsOneRevision(w object.World, app dataplane.App) bool {
	running := slices.DeleteFunc(slices.Clone(w.In(object.ReplicaSet, app.Key.Namespace)), func(rs *object.Object) bool { return !app.Owns(rs) || replicasOf(rs) == 0 })
	return !h.runsOthers(w, app) || len(running) == 1 && revisionOf(w, app, h.stable) == nil && (h.stable != "" || workloadReplicas(app) == 0)
}

// runsOthers reports whether any revision but the stable one asks for pods.
func (h *history) runsOthers(w object.World, app dataplane.App) bool {
	return slices.ContainsFunc(w.In(object.ReplicaSet, app.Key.Namespace), func(rs *object.Object) bool {
		return app.Owns(rs) && replicasOf(rs) > 0 && rs.Meta.Labels[v1alpha1.HashLabel] != h.stable
	})
}

// unreleased describes a lane or a route that only a former strategy names, and that
// is not as its user wrote it. It returns "" if there is none.
func unreleased(app, former dataplane.App, routing dataplane.Routing) string {
	lanes := app.LaneIDs(app.Key)
	for _, id := range former.LaneIDs(app.Key) {
		if part := routing.Part(id); pinned(part) && !slices.Contains(lanes, id) {
			return fmt.Sprintf("%s has left the spec, and still selects one revision", part.Lane)
		}
	}
	stable := slices.Concat(ownStableLanes(app), ownStableLanes(former))
	for route := range routesOf(former, routing) {
		if !former.Steers(route) || app.Steers(route) {
			continue
		}
		for _, d := range route.Destinations {
			// Of a pair that is no longer in use, either may have been stable last.
			isCanary := former.IsLane(d.Lane) && (former.Canary.PingPong == nil || app.IsLane(d.Lane))
			if part := routing.Defines(d.Lane); d.Percent > 0 && isCanary && part != nil && !slices.Contains(stable, part.ID) {
				return fmt.Sprintf("%s has left the spec, and still sends %.3g%% to %s", route.Router, d.Percent, d.Lane)
			}
		}
	}
	return ""
}

// unapplied finds a valid edit of the strategy that has not been carried out in full.
func (s *subject) unapplied(w object.World, app dataplane.App) string {
	switch {
	case s.runsOthers(w, app), s.invalid, s.updating(w, app), s.stable == "" && app.Replicas() == 0:
		return "" // an unpinned lane would reach the pods that are kept
	case s.inForce.Text != s.asked.Text:
		return "its new strategy has not taken effect"
	}
	for _, former := range app.Former {
		if detail := unreleased(app.Under(w, s.inForce), former, dataplane.RoutingOf(w)); detail != "" {
			return detail
		}
	}
	return ""
}
