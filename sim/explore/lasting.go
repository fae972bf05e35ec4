package explore

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// A busy kind changes faster than the cache follows, so the controller never
// holds its current resourceVersion.
const (
	churnEvery = scenario.Duration(time.Second)
	churnLag   = scenario.Duration(1500 * time.Millisecond)
)

// hindrances deny the writes of one resource, or keep one kind changing, until
// the run can go no further. Or they freeze the proxies' control plane.
func (g *group) hindrances(n *node) []fault {
	if n.run.Hindered() {
		return nil
	}
	faults := []fault{{step: scenario.Step{Deny: []string{object.TypeOf(g.scenario.OwnKind.RolloutKind()).Plural + "/status"}}}}
	// With no signs, nothing is promised of proxies that lag past the settle time.
	if g.scenario.Signs != nil && !n.run.Frozen() {
		faults = append(faults, fault{step: scenario.Step{Freeze: 4 * g.stall()}})
	}
	kinds := []string{object.ReplicaSet}
	for i := range g.scenario.Rollouts() {
		app := n.run.App(i)
		if app.Rollout.Spec.WorkloadRef != nil && app.Workload != nil {
			kinds = append(kinds, app.Workload.Kind)
		}
		for _, key := range slices.Concat(g.routers(app), g.lanes(app)) {
			kinds = append(kinds, key.Kind)
		}
	}
	for _, kind := range []string{object.AnalysisRun, object.Experiment} {
		if len(n.run.World().All(kind)) > 0 || slices.Contains(n.next.kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		resource := object.TypeOf(kind).Plural
		faults = append(faults, fault{step: scenario.Step{Deny: []string{resource}}})
		if !n.run.Stalled(kind) && kind != object.AnalysisRun && kind != object.Experiment {
			faults = append(faults, fault{
				step: scenario.Step{Lag: map[string]scenario.Duration{resource: churnLag}},
				also: &scenario.Step{Churn: map[string]scenario.Duration{resource: churnEvery}},
			})
		}
	}
	return faults
}

// lastingSickness turns faults of pods into ones from which they never recover.
func lastingSickness(others []fault) []fault {
	var faults []fault
	for _, f := range others {
		for image, behaviour := range f.step.Images {
			if behaviour.ForGood = true; behaviour.AtMost != nil {
				faults = append(faults, fault{step: scenario.Step{Images: map[string]scenario.Behaviour{image: behaviour}}})
			}
		}
	}
	return faults
}
