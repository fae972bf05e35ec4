package judge

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// maxProxies bounds the mixtures of old and new parts that one write is judged
// against. Those with fewest old parts come first.
const maxProxies = 256

// StalePart is a replaced part of the routing that some proxy may still hold.
type StalePart struct {
	dataplane.Part
	Until time.Time
	// due is Until, had the control plane not been frozen.
	due time.Time
}

// Stale returns the parts that proxies may hold at a time.
func (j *Judge) Stale(now time.Time) []StalePart {
	// They are in order of expiry.
	stale := j.stale
	for len(stale) > 0 && !stale[0].Until.After(now) {
		stale = stale[1:]
	}
	return stale
}

// debounce is how long a control plane waits for a further change before it passes one on.
const debounce = 100 * time.Millisecond

// unseen are the objects that have been edited within a debounce of one instant, since the controller last wrote or was idle.
type unseen struct {
	keys []object.Key
	at   time.Time
}

func (j *Judge) remember(c event) {
	if j.timing.Lag == 0 {
		return
	}
	before, after, now := c.before, c.after, c.now
	// A controller whose cache lags still waits for a part that has expired.
	if j.stale = j.Stale(now.Add(-time.Minute)); c.byController || now.Sub(j.unseen.at) >= debounce {
		j.unseen = unseen{at: now}
	}
	for key := range after.ChangedSince(before) {
		was, is := before.Get(key), after.Get(key)
		if was == nil && is.Owner() == nil {
			continue // a user's new object is taken to be known everywhere
		}
		j.rememberPods(was, is, now)
		parts := replaced(was, is)
		if len(parts) > 0 && !c.byController {
			if slices.Contains(j.unseen.keys, key) {
				continue // a version that lasted no longer has reached nobody
			}
			j.unseen.keys = append(slices.Clip(j.unseen.keys), key)
		}
		for _, part := range parts {
			until, at := j.passedOn(now).Add(j.timing.lagOf(part)), len(j.stale)
			for at > 0 && j.stale[at-1].Until.After(until) {
				at--
			}
			j.stale = slices.Insert(slices.Clip(j.stale), at, StalePart{part, until, now.Add(j.timing.lagOf(part))})
		}
	}
}

// passedOn returns when the control plane begins to pass on a change.
func (j *Judge) passedOn(made time.Time) time.Time {
	if j.FrozenUntil.After(made) {
		return j.FrozenUntil
	}
	return made
}

// cannotMeet reports whether no proxy that has an old part need be safe from the write.
// An abort or a cure is not to wait until a control plane has thawed, or for a guess.
func (t *trial) cannotMeet(old StalePart) bool {
	return t.followsEndpoints() && old.ID.Kind == object.Service || !old.due.After(t.Now) && t.isUrgent() ||
		t.isForgotten(old, &t.subject) && (len(t.rescued) > 0 || t.aborts() || slices.ContainsFunc(t.current, func(f flow) bool { return t.leavesRollingWorkload(&f) }))
}

// isForgotten reports whether a part was replaced before a takeover or a lost status, so that no record tells of it.
func (j *Judge) isForgotten(old StalePart, s *subject) bool {
	return !old.due.Add(-j.timing.lagOf(old.Part)).After(s.unrecordedAt)
}

func (t *trial) followsEndpoints() bool {
	return t.EndpointsFirst && slices.Contains(object.RouterKinds, t.Target.Kind)
}

func (t *trial) isUrgent() bool {
	return !t.ofPods() || t.grown() != nil || t.aborts()
}

// replaced returns the old versions of the parts that differ between two
// versions of an object.
func replaced(before, after *object.Object) []dataplane.Part {
	was, is := dataplane.PartsOf(before), dataplane.PartsOf(after)
	var parts []dataplane.Part
	for _, part := range was {
		if !part.Equal(is.Part(part.ID)) {
			parts = append(parts, part)
		}
	}
	for _, part := range is {
		if old := was.Part(part.ID); old.Equal(dataplane.Part{}) {
			parts = append(parts, old)
		}
	}
	return parts
}

// change is a write as one proxy experiences it.
type change struct {
	before, after dataplane.View
	// held are the old parts that the proxy has on both sides of the write.
	held  []dataplane.PartID
	flows []flow
}

// tell adds to a finding's detail, if there is one, which proxies it is about.
func (c *change) tell(detail string) string {
	if detail == "" || len(c.held) == 0 {
		return detail
	}
	names := make([]string, len(c.held))
	for i, id := range c.held {
		if names[i] = id.String(); id.Subset != "" {
			names[i] = "subset " + id.Subset
		}
	}
	return detail + ", at a proxy that still has an older " + strings.Join(names, " and ")
}

// ownStale leaves out the old parts that concern only other Rollouts.
func (t *trial) ownStale(routing dataplane.Routing) []StalePart {
	stale := t.Stale(t.Now)
	if len(t.subjects) == 1 {
		return stale
	}
	concerns := func(app dataplane.App, p StalePart) bool {
		return app.IsLane(p.Lane) || slices.Contains(app.Routers(routing), p.ID.Key)
	}
	return slices.DeleteFunc(slices.Clone(stale), func(p StalePart) bool {
		return !concerns(t.app, p) && slices.ContainsFunc(t.subjects, func(s subject) bool { return concerns(s.app(t.After), p) })
	})
}

func (t *trial) ofPods() bool {
	return t.Target.Kind == object.Pod || t.Target.Kind == object.ReplicaSet || t.Target.Kind == object.Deployment
}

// changes yields the write as an up-to-date proxy sees it, and then as each
// mixture of old and new parts does. A write that cannot move a request yields
// nothing.
func (t *trial) changes() iter.Seq[*change] {
	return func(yield func(*change) bool) {
		before, after := t.Before.Get(t.Target), t.After.Get(t.Target)
		written := replaced(before, after)
		ofPods := t.ofPods() || after == nil // an owner takes its pods with it
		if !ofPods && len(written) == 0 && before != nil {
			return
		}
		first := change{before: dataplane.ViewOf(t.Before)}
		first.before.Registering = t.timing.Lag > 0
		first.after = first.before
		first.after.Routing = dataplane.RoutingOf(t.After)
		if ofPods {
			first.after.Pods = dataplane.Serving(t.After)
		}
		stale := t.ownStale(first.after.Routing)
		all, from := []change{first}, []int{0}
		for i := 0; i < len(all); i++ {
			c := all[i]
			if c.flows = t.flows(&c); i == 0 {
				t.current, t.rescued = c.flows, rescuedAmong(c.flows)
			} else if len(c.held) == 1 && t.After.Get(c.held[0].Key) == nil && slices.Contains(object.RouterKinds, c.held[0].Kind) {
				maps.Copy(t.rescued, rescuedAmong(c.flows)) // only such proxies have this router's requests
			}
			if !yield(&c) {
				return
			}
			for k := from[i]; k < len(stale) && len(all) < maxProxies; k++ {
				old := stale[k].Part
				if t.cannotMeet(stale[k]) || slices.Contains(c.held, old.ID) || slices.ContainsFunc(written, func(p dataplane.Part) bool { return p.ID == old.ID }) {
					continue
				}
				next := change{before: c.before, after: c.after, held: append(slices.Clip(c.held), old.ID)}
				next.before.Routing, next.after.Routing = c.before.Routing.With(old), c.after.Routing.With(old)
				all, from = append(all, next), append(from, k+1)
			}
		}
	}
}
