package judge

import (
	"time"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Timing has the times of a run's data plane.
type Timing struct {
	// Settle and ALBSettle are how long the controller waits for a change to arrive.
	Settle, ALBSettle time.Duration
	// Lag is how long a proxy may hold on to a part of an old routing, and ALBLag
	// the same for an ALB's Ingress.
	Lag, ALBLag time.Duration
	// Plugins are the step plugins whose answers are known, by name.
	Plugins map[string]Plugin
}

// Plugin is a step plugin that gives its verdict after a time.
type Plugin struct {
	After time.Duration
	Fails bool
}

func (t Timing) lagOf(part dataplane.Part) time.Duration {
	if part.Router.IsALB() {
		return t.ALBLag
	}
	return t.Lag
}

// settleOf returns how long a change to one of a Rollout's lanes takes to settle.
func (t Timing) settleOf(w object.World, app dataplane.App) time.Duration {
	if awaitsRegistration(w, app) || app.Ever(func(a dataplane.App) bool { return a.SteersTargetGroups(w) }) {
		return max(t.Settle, t.ALBSettle+time.Second) // a pod's times have whole seconds
	}
	return t.Settle
}
