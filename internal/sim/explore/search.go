// Package explore searches the ways in which faults can interleave with a
// rollout. docs/guarantees.md says what is searched and what is left out.
//
// The fault-free run deploys the manifests, changes the image, and ends. Each
// round of the search injects every fault at the states that the last round
// found, and runs until the controller is idle or a known state is reached.
package explore

import (
	"context"
	"errors"
	"slices"

	"github.com/trafficshift/trafficshift/internal/sim"
	"github.com/trafficshift/trafficshift/internal/sim/object"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
)

const (
	// maxKept and maxSeen bound memory, to a few gigabytes.
	maxKept = 500_000
	maxSeen = 50_000_000

	progressEvery = 256
)

// Options bound a search.
type Options struct {
	// Faults is the greatest number of faults in one run.
	Faults int
	// Everywhere injects faults after every move. Otherwise that is done where
	// they can do most harm: just after another fault, a user's step, or a plan that
	// wrote more than the Rollout; and in the calm before a user is needed.
	Everywhere bool
	// While, if set, confines faults to the states for which it returns true.
	While func(object.World) bool
	// Progress, if set, is called every few hundred states.
	Progress func(Progress)
	// Planner defaults to [sim.Library].
	Planner sim.Planner
}

// Progress says how far a search has come.
type Progress struct {
	// Faults is the number of faults in the runs now being searched.
	Faults int
	States int
}

// Report is the outcome of a search.
type Report struct {
	States int
	// Faults is the number of faults up to which every run was searched and
	// found sound. It is -1 if not even the fault-free run was.
	Faults int
	// Complete means that Faults is all that was asked for.
	Complete bool
	// Violation is nil if none was found. No run with fewer faults has one.
	Violation *sim.Violation
	// Trace is a scenario file that leads to Violation.
	Trace []byte
}

var (
	errViolation = errors.New("a rule was broken")
	errCutShort  = errors.New("out of time or memory")
)

// visit is what is remembered of a state.
type visit struct {
	// run is the one that found it.
	run int32
	// kept means that every fault has been, or will be, injected at it.
	kept bool
}

type search struct {
	Options
	scenario *scenario.Scenario
	written  object.World
	// updates are the fault-free run's changes of image.
	updates []scenario.Step

	seen map[state]visit
	runs int32
	// round is the number of faults in the runs being followed, and found the
	// states among them at which the next round injects faults.
	round int
	found []*node
	// full means that found is incomplete.
	full   bool
	broken *node
}

// Search explores a scenario's manifests; the script plays no part. When ctx
// ends, the report says how far the search came.
func Search(ctx context.Context, s *scenario.Scenario, options Options) (*Report, error) {
	x := &search{Options: options, seen: map[state]visit{}}
	start, err := x.start(s)
	if err != nil {
		return nil, err
	}
	report := &Report{Faults: -1}
	for err = x.follow(ctx, start); err == nil; err = x.injectAll(ctx) {
		if report.Faults = x.round; x.round >= options.Faults {
			report.Complete = true
			break
		}
	}
	report.States = len(x.seen)
	switch {
	case errors.Is(err, errViolation):
		report.Violation = &x.broken.run.Violations()[0]
		report.Trace, err = x.trace(x.broken)
	case errors.Is(err, errCutShort):
		err = nil
	}
	if err != nil {
		return nil, err
	}
	return report, nil
}

func (x *search) start(s *scenario.Scenario) (*node, error) {
	x.scenario = &scenario.Scenario{
		Settings: scenario.Settings{Settle: s.Settle, ALBSettle: s.ALBSettle, ProxyLag: scenario.Duration(s.LongestSettle()), PassOtherGates: true, AnyInstance: true},
		Plugged:  s.Plugged, Manifests: s.Manifests,
	}
	if x.Planner == nil {
		x.Planner = sim.LibraryWith(s.Providers...)
	}
	var err error
	if x.written, err = s.Written(); err != nil {
		return nil, err
	}
	if x.updates, err = s.Updates(); err != nil {
		return nil, err
	}
	n := &node{}
	if n.run, err = sim.Start(x.scenario, x.Planner); err != nil {
		return nil, err
	}
	return n, n.do(s.Deploy()...)
}

// injectAll is one round.
func (x *search) injectAll(ctx context.Context) error {
	if x.full {
		return errCutShort
	}
	frontier := x.found
	x.round, x.found = x.round+1, nil
	for i, from := range frontier {
		frontier[i] = nil
		for _, f := range x.faults(from) {
			if err := x.inject(ctx, from, f); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *search) inject(ctx context.Context, from *node, f fault) error {
	n := from.clone()
	steps := []scenario.Step{f.step}
	if f.also != nil {
		steps = append(steps, *f.also)
	}
	if err := n.do(steps...); err != nil {
		return err
	}
	if !f.waits {
		return x.follow(ctx, n)
	}
	// The fault lies in wait for the next move or, in the next round, for the
	// next fault.
	n.next = from.next
	n.awaited = append(slices.Clip(from.awaited), f.kind)
	if n.next.triggers(n.awaited) {
		return x.follow(ctx, n)
	}
	x.keep(n)
	return nil
}

// follow runs on without faults, to the end or to a state of an earlier run. A
// run that meets its own states again is either waiting or in a cycle; the
// simulation tells the two apart, and calls a cycle restless.
func (x *search) follow(ctx context.Context, n *node) error {
	x.runs++
	// last is the node kept last, until all of its sequel is known.
	var last *node
	for {
		if len(n.run.Violations()) > 0 {
			x.broken = n
			return errViolation
		}
		if ctx.Err() != nil || len(x.seen) >= maxSeen {
			return errCutShort
		}
		state := n.state()
		v, known := x.seen[state]
		if !known {
			v.run = x.runs
			x.report()
		}
		if n.exposed || x.Everywhere && !known {
			if last = nil; x.round < x.Faults && !v.kept && (x.While == nil || x.While(n.run.World())) {
				last, v.kept = n.clone(), true
				last.awaited = n.awaited
				x.keep(last)
			}
		}
		if x.seen[state] = v; v.run != x.runs && last == nil {
			return nil
		}
		if moved, err := x.proceed(n, last); err != nil || !moved && len(n.run.Violations()) == 0 {
			return err
		}
	}
}

func (x *search) report() {
	if x.Progress != nil && len(x.seen)%progressEvery == 0 {
		x.Progress(Progress{Faults: x.round, States: len(x.seen)})
	}
}

func (x *search) keep(n *node) {
	if x.full = len(x.found) == maxKept; !x.full {
		x.found = append(x.found, n)
	}
}

// proceed makes one fault-free move, and tells the last state kept what it was.
func (x *search) proceed(n, last *node) (moved bool, err error) {
	before, writes := n.run.World(), n.run.Writes()
	help, moved, err := n.run.Proceed()
	move := sequelOf(before, n.run.World(), n.run.Writes()-writes, help)
	if moved {
		n.trail = &trail{n.trail, help, n.run.Elapsed(), help != nil}
		n.awaited, n.exposed, n.calm = nil, help != nil || move.acts(), help != nil
	}
	if last != nil {
		last.next.add(move)
	}
	if moved || err != nil || n.updated || len(x.updates) == 0 || len(n.run.Violations()) > 0 {
		return moved, err
	}
	n.trail = &trail{n.trail, &scenario.Step{Finish: true}, n.run.Elapsed(), true}
	return true, n.do(x.updates...)
}
