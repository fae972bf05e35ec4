package sim

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/gate"
	"github.com/trafficshift/trafficshift/sim/dataplane"
)

// plugins returns those that the scenario describes.
func (r *Run) plugins() map[string]gate.Func {
	if len(r.scenario.Plugins) == 0 {
		return nil
	}
	plugins := map[string]gate.Func{}
	for name, scripted := range r.scenario.Plugins {
		plugins[name] = func(call gate.Call) gate.Verdict {
			switch left := call.Started.Add(time.Duration(scripted.After)).Sub(call.Now); {
			case left > 0:
				return gate.Verdict{RetryAfter: left}
			case scripted.Fails:
				return gate.Verdict{Outcome: gate.Fail, Message: "failed by the scenario"}
			}
			return gate.Verdict{Outcome: gate.Pass}
		}
	}
	return plugins
}

// awaitsPlugin reports whether a plugin has said "not yet" for longer than a user watches.
// One that the scenario describes needs no help.
func (r *Run) awaitsPlugin(app dataplane.App) bool {
	return slices.ContainsFunc(app.Rollout.Status.Canary.StepPluginStatuses, func(record v1alpha1.StepPluginStatus) bool {
		_, scripted := r.scenario.Plugins[record.Name]
		return !scripted && int(record.Index) == app.Step() && !record.Phase.Finished() && r.leftSince(record.StartedAt, r.patience()) <= 0
	})
}
