package explore

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// node is a run at one moment.
type node struct {
	group *group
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
	group       int32
	updated     bool
}

func (n *node) state() state { return state{n.run.Fingerprint(), n.group.number, n.updated} }

func (n *node) clone() *node {
	return &node{group: n.group, run: n.run.Clone(), trail: n.trail, updated: n.updated, calm: n.calm}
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

// proceed makes one fault-free move, unless the run has ended.
func (n *node) proceed() (move sequel, moved bool, err error) {
	before, writes := n.run.World(), n.run.Writes()
	help, moved, err := n.run.Proceed()
	move = sequelOf(before, n.run.World(), n.run.Writes()-writes, help)
	if moved {
		n.trail = &trail{n.trail, help, n.run.Elapsed(), help != nil}
		n.awaited, n.exposed, n.calm = nil, help != nil || move.acts(), help != nil
	}
	if moved || err != nil || n.updated || len(n.group.updates) == 0 || n.broken() {
		return move, moved, err
	}
	n.trail = &trail{n.trail, &scenario.Step{Finish: true}, n.run.Elapsed(), true}
	return move, true, n.do(n.group.updates...)
}

func (n *node) broken() bool { return len(n.run.Violations()) > 0 }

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
	return s.writes > 0 && slices.ContainsFunc(s.kinds, func(kind string) bool { return !object.IsRollout(kind) })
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
