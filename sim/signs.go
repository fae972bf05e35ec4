package sim

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/traffic"
)

// planWithSigns plans a Rollout as package controller does: again, if there are signs of what it awaits.
func (r *Run) planWithSigns(ctx context.Context, ro *object.Object, options rollout.Options) (rollout.Plan, error) {
	plan, err := r.planner(ctx, reader{r}, ro.Value(), r.cluster.Now, options)
	if err != nil || r.scenario.Signs == nil || len(plan.Awaited) == 0 {
		return plan, err
	}
	for _, change := range plan.Awaited {
		options.Signs = append(options.Signs, r.signOf(change))
	}
	return r.planner(ctx, reader{r}, ro.Value(), r.cluster.Now, options)
}

// signOf is the scenario's source of signs. It tells the truth, and wakes the controller when it has news.
func (r *Run) signOf(change traffic.Change) traffic.Sign {
	source, now := r.scenario.Signs, r.cluster.Now
	// The planner's IDs end in when it saw the change.
	seen, _ := time.Parse(time.RFC3339Nano, change.ID[strings.LastIndex(change.ID, "@")+1:])
	at, sign := latest(r.cluster.FrozenUntil, seen.Add(time.Duration(source.After))), traffic.Sign{Change: change.ID}
	switch {
	case source.Say == scenario.SayNothing:
	case source.Say == scenario.SayQueued && (change.Kind == traffic.OfPods || change.Lane.Service != ""):
		sign.Arrival = traffic.Queued
	default:
		at, sign.Arrival = latest(at, r.arrivalOf(change)), traffic.Arrived
	}
	if at.After(now) {
		r.controller.wake = earliest(r.controller.wake, at)
		sign.Arrival, sign.Missing = traffic.Pending, "the control plane has not confirmed it"
	}
	return sign
}

// arrivalOf returns when the last proxy has a change, or a time that has passed.
func (r *Run) arrivalOf(change traffic.Change) time.Time {
	if change.Kind == traffic.OfPods {
		return r.judge.PodsKnownAt(change.Hash)
	}
	var at time.Time
	for _, old := range r.judge.Stale(r.cluster.Now) {
		lane := dataplane.PartID{Key: object.KeyOf(change.Object.Object), Subset: change.Lane.Subset}
		if old.ID == lane || change.Kind == traffic.OfRoutes && !slices.Contains([]string{object.Service, object.DestinationRule}, old.ID.Kind) {
			at = old.Until
		}
	}
	return at
}

// freeze stops the proxies' control plane for a time.
func (r *Run) freeze(length time.Duration) {
	r.cluster.FrozenUntil = latest(r.cluster.FrozenUntil, r.cluster.Now.Add(length))
	r.judge.FrozenUntil, r.controller.due, r.synced = r.cluster.FrozenUntil, true, false
}

// Frozen reports whether the proxies' control plane is stopped.
func (r *Run) Frozen() bool { return r.cluster.FrozenUntil.After(r.cluster.Now) }
