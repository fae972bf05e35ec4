package script

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

// MeasureLimit is the longest that measuring the shares of a rest may take.
const MeasureLimit = 3 * time.Second

const roundingError = 1e-6

// rehearsal is the simulated run, and the steps that it has given so far.
type rehearsal struct {
	run      *sim.Run
	scenario *scenario.Scenario
	requests []dataplane.Request

	steps    []Step
	lastStep time.Duration
	// measured is the last rest, unless the script has acted since.
	measured *state
}

// state is what must stay the same for a run to be at rest.
type state struct {
	shares []load.Shares
	// pods counts the ready pods of each image that has any.
	pods map[string]float64
}

func (r *rehearsal) stateOf(w object.World) state {
	s := state{sharesOf(w, r.requests), map[string]float64{}}
	for _, pod := range dataplane.Serving(w) {
		s.pods[pod.Image]++
	}
	return s
}

func (s state) equal(other state) bool {
	return maps.Equal(s.pods, other.pods) && slices.EqualFunc(s.shares, other.shares, func(a, b load.Shares) bool { return a.Distance(b) < roundingError })
}

func waitFor(d time.Duration) scenario.Step { return scenario.Step{Wait: new(scenario.Duration(d))} }

func (r *rehearsal) settle() time.Duration {
	settle, _ := r.scenario.Settles()
	return settle
}

func (r *rehearsal) do(step scenario.Step) error {
	if err := r.run.Do(step); err != nil {
		return err
	}
	if violations := r.run.Violations(); len(violations) > 0 {
		return errors.New("it fails in the simulator: " + timeline.Violation(violations[0]))
	}
	return nil
}

func (r *rehearsal) add(step scenario.Step) {
	r.steps, r.lastStep = append(r.steps, Step{Step: step}), r.run.Elapsed()
}

func (r *rehearsal) take(step scenario.Step) error {
	if step.Finish {
		return r.finish()
	}
	if err := r.do(step); err != nil {
		return err
	}
	r.add(step)
	if step.Await == nil && step.Hold == nil && step.Wait == nil {
		r.measured = nil
		return nil
	}
	if rest, err := r.newRest(); rest == nil || err != nil {
		return err
	}
	return r.measure()
}

// newRest returns the present state if it has not been measured, and will last
// for a settle time and a measurement, with as much again to spare.
func (r *rehearsal) newRest() (*state, error) {
	now, lasts := r.stateOf(r.run.World()), true
	// A frozen control plane's proxies do not follow the objects.
	if r.run.Frozen() || r.measured != nil && r.measured.equal(now) {
		return nil, nil
	}
	ahead := r.run.Clone()
	ahead.OnChange = func(w object.World) { lasts = lasts && r.stateOf(w).equal(now) }
	if err := ahead.Do(waitFor(2 * (r.settle() + MeasureLimit))); err != nil || !lasts {
		return nil, err
	}
	return &now, nil
}

// measure makes the last step a rest, and lets the time pass that a real run spends on it.
func (r *rehearsal) measure() error {
	r.measured = new(r.stateOf(r.run.World()))
	r.steps[len(r.steps)-1].Rest = r.measured.shares
	return r.do(waitFor(r.settle()))
}

// end lets what the script has left in motion come to rest.
func (r *rehearsal) end() error {
	if r.measured != nil && r.measured.equal(r.stateOf(r.run.World())) {
		return nil
	}
	return r.take(waitFor(3 * r.settle()))
}
