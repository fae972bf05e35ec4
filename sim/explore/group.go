package explore

import (
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// group is Rollouts that can affect each other, with their manifests. Faults in
// different groups cannot, so no run has both.
type group struct {
	number   int32
	scenario *scenario.Scenario
	written  object.World
	// updates are the fault-free run's changes of image.
	updates []scenario.Step
}

// starts returns, for each group, a run in which the manifests have just been applied.
func starts(s *scenario.Scenario, planner sim.Planner) ([]*node, error) {
	whole := &scenario.Scenario{
		Settings: scenario.Settings{Settle: s.Settle, ALBSettle: s.ALBSettle, ProxyLag: scenario.Duration(s.LongestSettle()), Signs: s.Signs, Plugins: s.Plugins, PassOtherGates: true, AnyInstance: true},
		Plugged:  s.Plugged, Manifests: s.Manifests,
	}
	parts, err := whole.Split()
	if err != nil {
		return nil, err
	}
	nodes := make([]*node, len(parts))
	for i, part := range parts {
		if nodes[i], err = start(&group{number: int32(i), scenario: part}, planner); err != nil { //nolint:gosec // Rollouts are few
			return nil, err
		}
	}
	return nodes, nil
}

func start(g *group, planner sim.Planner) (n *node, err error) {
	if g.written, err = g.scenario.Written(); err != nil {
		return nil, err
	}
	if g.updates, err = g.scenario.Updates(); err != nil {
		return nil, err
	}
	n = &node{group: g}
	if n.run, err = sim.Start(g.scenario, planner); err != nil {
		return nil, err
	}
	return n, n.do(g.scenario.Deploy()...)
}
