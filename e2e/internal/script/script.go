// Package script turns a scenario into what to do in a real cluster. It plays
// the scenario in the simulator first, to learn where the run is at rest and
// which shares to expect there.
package script

import (
	"cmp"
	"fmt"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// Script is a scenario, ready for a real cluster.
type Script struct {
	Scenario *scenario.Scenario
	// Manifests are the objects as written.
	Manifests object.World
	// Requests are sent throughout. The first are the Rollouts', one for each.
	Requests []dataplane.Request
	// Steps have no finish: what the simulator did for one is spelled out.
	Steps []Step
	// Duration is how long the steps took in virtual time.
	Duration time.Duration
}

// Step is a step, and what holds after it.
type Step struct {
	scenario.Step
	// Rest has the shares of each request if the run is now at rest, or is nil.
	Rest []load.Shares
}

// Prepare fails for a scenario that fails in the simulator, or that has a step
// which only the simulator can take.
func Prepare(s *scenario.Scenario) (*Script, error) {
	for i, step := range s.Script {
		if step.Lag != nil || step.Stall != nil || step.Refuse != nil || step.Deny != nil || step.Churn != nil || step.Cut > 0 || step.Run > 0 {
			return nil, fmt.Errorf("step %d (%.60s): only the simulator can take this step; see e2e/README.md", i+1, step)
		}
	}
	manifests, err := s.Written()
	if err != nil {
		return nil, err
	}
	requests, err := requestsOf(s, manifests)
	if err != nil {
		return nil, err
	}
	run, err := sim.Start(s, sim.Library)
	if err != nil {
		return nil, err
	}
	r := &rehearsal{run: run, scenario: s, requests: requests}
	for i, step := range s.Script {
		if err := r.take(step); err != nil {
			return nil, fmt.Errorf("step %d (%.60s): %w", i+1, step, err)
		}
	}
	if err := r.end(); err != nil {
		return nil, err
	}
	return &Script{Scenario: s, Manifests: manifests, Requests: requests, Steps: r.steps, Duration: r.lastStep}, nil
}

// SetSettle gives a scenario another settle time, and stretches the time that
// each await allows by as much.
func SetSettle(s *scenario.Scenario, settle time.Duration) {
	was, _ := s.Settles()
	s.Settle = new(scenario.Duration(settle))
	for _, step := range s.Script {
		if step.Await != nil && settle > was {
			within := cmp.Or(time.Duration(step.Await.Within), sim.DefaultWithin)
			step.Await.Within = scenario.Duration(float64(within) * float64(settle) / float64(was))
		}
	}
}
