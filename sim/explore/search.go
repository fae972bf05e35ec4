// Package explore searches the ways in which faults can interleave with a
// rollout. sim/README.md says what is searched and what is left out.
//
// The fault-free run deploys the manifests, changes the image, and ends. Each
// round of the search injects every fault at the states that the last round
// found, and runs until the controller is idle or a known state is reached.
package explore

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"reflect"
	"sync"

	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// These bound memory, to a few gigabytes.
const (
	maxKept = 500_000
	maxSeen = 50_000_000
)

// Options bound a search.
type Options struct {
	// Faults is the greatest number of faults in one run.
	Faults int
	// Budget, if not 0, is how many states to visit in runs with more than one fault.
	Budget int
	// Everywhere injects faults after every move. Otherwise that is done where
	// they can do most harm: just after another fault, a user's step, or a plan that
	// wrote more than the Rollout; and in the calm before a user is needed.
	Everywhere bool
	// Passing leaves out the faults that last, or that delete or edit something.
	Passing bool
	// While, if set, confines faults to the states for which it returns true.
	While func(object.World) bool
	// Progress, if set, is called after each run.
	Progress func(Progress)
	// Planner defaults to [sim.Library]. It and While are called concurrently.
	Planner sim.Planner
}

// Progress says how far a search has come.
type Progress struct {
	// Faults is the number of faults in the runs now being searched.
	Faults int
	States int
}

// Report is the outcome of a search. Unless its context ends, it depends on
// nothing but the manifests and the options.
type Report struct {
	States int
	// Faults is the number of faults up to which every run was searched and
	// found sound. It is -1 if not even the fault-free run was.
	Faults int
	// Complete means that Faults is all that was asked for.
	Complete bool
	// Stopped says why the search was cut short, if it was: [ErrBudget], [ErrMemory],
	// [sim.ErrTooLarge], or the context's error.
	Stopped error
	// Violation is nil if none was found. No run with fewer faults has one.
	Violation *sim.Violation
	// Trace is a scenario file that leads to Violation.
	Trace []byte
}

// Why a search may stop early.
var (
	ErrBudget = errors.New("the budget of states is used up")
	ErrMemory = errors.New("there are too many states to keep")
)

var errViolation = errors.New("a rule was broken")

// visit is what is remembered of a state.
type visit struct {
	// run is the one that found it.
	run int32
	// kept means that every fault has been, or will be, injected at it.
	kept bool
}

type search struct {
	Options

	// mutex guards seen, which walks read while others are recorded.
	mutex sync.RWMutex
	seen  map[state]visit
	// spent counts the states that [Options.Budget] is for.
	spent int
	runs  int32
	// round is the number of faults in the runs being followed, and found the
	// states among them at which the next round injects faults.
	round int
	found []*node
	// full, if set, says why found is incomplete.
	full   error
	broken *node
}

// Search explores a scenario's manifests; the script plays no part.
func Search(ctx context.Context, s *scenario.Scenario, options Options) (*Report, error) {
	if options.Planner == nil {
		options.Planner = sim.LibraryWith(s.Providers...)
	}
	x := &search{Options: options, seen: map[state]visit{}}
	var err error
	for x.found, err = starts(s, x.Planner); err == nil && x.round <= x.Faults; {
		if err = x.searchRound(ctx); err == nil {
			x.round++
		}
	}
	report := &Report{States: len(x.seen), Faults: x.round - 1, Complete: err == nil}
	switch {
	case errors.Is(err, errViolation):
		report.Violation = &x.broken.run.Violations()[0]
		report.Trace, err = x.broken.group.trace(x.broken)
	case errors.Is(err, ErrBudget), errors.Is(err, ErrMemory), errors.Is(err, sim.ErrTooLarge), errors.Is(err, ctx.Err()):
		report.Stopped, err = err, nil
	}
	if err != nil {
		return nil, err
	}
	return report, nil
}

func (x *search) searchRound(ctx context.Context) error {
	frontier, partial := x.found, x.full
	x.found, x.full = nil, nil
	if x.round > 1 && x.Budget > 0 {
		// A budget is spread over every Rollout and stage, the same way each time.
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(frontier), reflect.Swapper(frontier)) //nolint:gosec // it is meant to repeat
	}
	err := inOrder(ctx, x.injections(frontier), x.inject, func(w walk) error {
		if x.Progress != nil {
			x.Progress(Progress{Faults: x.round, States: len(x.seen)})
		}
		return x.record(w)
	})
	return cmp.Or(err, partial)
}

func (x *search) injections(frontier []*node) iter.Seq[injection] {
	return func(yield func(injection) bool) {
		for i, from := range frontier {
			frontier[i] = nil
			if x.round == 0 {
				if !yield(injection{from: from}) {
					return
				}
				continue
			}
			for _, f := range x.faults(from) {
				if !yield(injection{from, &f}) {
					return
				}
			}
		}
	}
}
