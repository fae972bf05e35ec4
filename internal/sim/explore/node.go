package explore

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/internal/sim"
	"github.com/trafficshift/trafficshift/internal/sim/object"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
)

// node is a run at one moment.
type node struct {
	run   *sim.Run
	trail *trail
	// updated means that the image has been changed, so the run may end.
	updated bool
	// exposed means that faults are injected here, and calm that the costly ones are too.
	exposed, calm bool
	// next is what happens from here without a fault.
	next sequel
	// awaited are the kinds whose next change a stall is waiting for, and ""
	// for a cut.
	awaited []string
}

// state is equal for nodes with the same future.
type state struct {
	fingerprint uint64
	updated     bool
}

func (n *node) state() state { return state{n.run.Fingerprint(), n.updated} }

func (n *node) clone() *node {
	return &node{run: n.run.Clone(), trail: n.trail, updated: n.updated, calm: n.calm}
}

func (n *node) do(steps ...scenario.Step) error {
	n.exposed, n.calm = true, true
	for _, step := range steps {
		if err := n.run.Do(step); err != nil {
			return err
		}
		n.trail = &trail{n.trail, &step, n.run.Elapsed(), false}
		n.updated = n.updated || step.SetImage != ""
	}
	return nil
}

// sequel sums up the moves from one exposed node to the next.
type sequel struct {
	// kinds are those of the objects that change.
	kinds []string
	// writes counts the controller's writes, and inPlan those of its last plan.
	writes, inPlan int
	// cured means that nothing happens until sick pods recover.
	cured bool
}

func sequelOf(before, after object.World, writes int, help *scenario.Step) sequel {
	s := sequel{writes: writes, inPlan: writes, cured: help != nil && help.Images != nil}
	for key := range after.ChangedSince(before) {
		s.kinds = append(s.kinds, key.Kind)
	}
	return s
}

func (s *sequel) add(move sequel) {
	s.kinds = slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.kinds, move.kinds))))
	s.writes, s.inPlan, s.cured = s.writes+move.writes, move.inPlan, move.cured
}

// acts reports whether the controller writes anything but Rollouts.
func (s *sequel) acts() bool {
	return s.writes > 0 && slices.ContainsFunc(s.kinds, func(kind string) bool { return kind != object.Rollout })
}

// triggers reports whether the sequel sets off all the faults that lie in wait.
func (s *sequel) triggers(awaited []string) bool {
	return !slices.ContainsFunc(awaited, func(kind string) bool { return kind != "" && !slices.Contains(s.kinds, kind) })
}

// trail is how a node was reached, last things first.
type trail struct {
	previous *trail
	// step is nil for a move of the simulation.
	step *scenario.Step
	// at is the time after the move or the step.
	at time.Duration
	// idle means that nothing else was left to happen before the step.
	idle bool
}
