package explore

import (
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/internal/edits"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// liveRollout returns nil for a Rollout that has been deleted.
func (n *node) liveRollout(key object.Key) *object.Object {
	if live := n.run.World().Get(key); live != nil && !live.Terminating() {
		return live
	}
	return nil
}

// rolloutFaults edit a Rollout's strategy or undo that, remove its replicas, or delete it.
func (g *group) rolloutFaults(n *node) []fault {
	var faults []fault
	for i, key := range g.scenario.Rollouts() {
		live, written := n.liveRollout(key), g.written.Get(key)
		if live == nil || !n.updated {
			continue
		}
		ro, editor := object.As[v1alpha1.Rollout](live), edits.Rollout{Scenario: g.scenario, World: n.run.World(), Live: live}
		for _, cascade := range []scenario.Cascade{scenario.Background, scenario.Orphan} {
			faults = append(faults, fault{step: scenario.Step{Delete: g.selection(key), Cascade: cascade}})
		}
		if ro.Paths != nil {
			continue // nothing says how to edit an object of another kind
		}
		if was, is := dataplane.StrategyOf(written), dataplane.StrategyOf(live); was.Steering != is.Steering {
			faults = append(faults, fault{step: editor.Undo(written)})
		} else {
			steps := slices.Concat(editor.Mistakes(), editor.Drops(), editor.Switches())
			if was.StickyBy != nil {
				steps = append(steps, editor.Identifiers()...)
			}
			for _, step := range steps {
				// An abort is what such an edit is most likely to get in the way of.
				if faults = append(faults, fault{step: step}); ro.Status.CurrentPodHash != ro.Status.StableRS && !ro.Status.Abort {
					faults = append(faults, fault{step: step, also: new(g.scenario.StepFor(i, scenario.Step{Do: scenario.Abort}))})
				}
			}
		}
		if ro.Spec.Replicas != nil {
			faults = append(faults, fault{step: g.merge(key, "spec", `{"replicas":null}`)})
		}
	}
	return faults
}
