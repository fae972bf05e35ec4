// Package rollouttest tests manifests, controllers and routers without a cluster. It
// runs them against a simulated one in virtual time, and checks the guarantees after
// every write. docs/scenarios.md describes the input, and docs/guarantees.md the checks.
//
//   - [Simulate] plays one scenario, and [Explore] searches the runs with a few faults.
//     They run this library's planner or, with [Options.Controller], your own controller.
//   - [Cluster] is that cluster for table tests, and [Preview] shows what a plan would leave.
//   - [CheckRouter] puts a router of your own through its paces.
//
// A search uses every processor, and calls your functions concurrently.
package rollouttest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/explore"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

// An error that wraps neither of these means that the input is unusable.
var (
	// ErrViolation means that a guarantee or an expectation was not met.
	ErrViolation = errors.New("violation")
	// ErrIncomplete means that the context ended, or a search grew too large,
	// before there was a verdict.
	ErrIncomplete = errors.New("incomplete")
)

// Options adjust a test. The zero value is fine.
type Options struct {
	// Faults is the most that [Explore] puts in one run. Zero means one, which
	// takes a second or two; each further one takes some twenty times as long.
	Faults int
	// Router, if set, is a router of your own that the Rollouts may name.
	Router *Router
	// Controller, if set, runs in place of the library's planner.
	Controller *Controller
}

// Result is what a test saw.
type Result struct {
	// Timeline shows the run that was played or, from [Explore], the one that
	// failed. It is for people to read, and its layout may change.
	Timeline string
}

// Simulate plays YAML or JSON documents: a Scenario and its manifests, or plain
// manifests, which are deployed, given a new image and promoted to the end. The
// error lists every violation.
func Simulate(ctx context.Context, documents []byte, options Options) (Result, error) {
	s, err := read(documents, options)
	if err != nil {
		return Result{}, err
	}
	played, err := sim.PlayUntil(ctx, s, sim.LibraryWith(s.Providers...))
	if err != nil && errors.Is(err, ctx.Err()) {
		return Result{}, fmt.Errorf("%w: %w", ErrIncomplete, err)
	}
	if err != nil {
		return Result{}, err
	}
	var text strings.Builder
	errs := []error{timeline.Text(&text, played)}
	for _, v := range played.Violations {
		errs = append(errs, describe(v))
	}
	return Result{Timeline: text.String()}, errors.Join(errs...)
}

// Explore searches the runs of the manifests among the documents, and injects
// faults: dying pods, aborts, GitOps reverts, stale caches and so on. The error
// is nil only if the search was complete and found nothing. The text of a
// violation ends with a scenario that [Simulate] replays.
func Explore(ctx context.Context, documents []byte, options Options) (Result, error) {
	if options.Faults < 0 {
		return Result{}, fmt.Errorf("Options.Faults is %d; it cannot be negative", options.Faults)
	}
	s, err := read(documents, options)
	if err != nil {
		return Result{}, err
	}
	report, err := explore.Search(ctx, s, explore.Options{Faults: cmp.Or(options.Faults, 1)})
	switch {
	case err != nil || report.Complete:
		return Result{}, err
	case report.Violation != nil:
		// The replay ends in the violation that is reported here.
		result, _ := Simulate(context.WithoutCancel(ctx), report.Trace, options)
		return result, fmt.Errorf("%w\n\n%s", describe(*report.Violation), report.Trace)
	}
	return Result{}, fmt.Errorf("%w: the search stopped among the runs with %d faults, after %d states: %w",
		ErrIncomplete, report.Faults+1, report.States, report.Stopped)
}

func read(documents []byte, options Options) (*scenario.Scenario, error) {
	plugged, err := options.plugged()
	if err != nil {
		return nil, err
	}
	docs, err := manifest.Read("input", bytes.NewReader(documents))
	if err != nil {
		return nil, err
	}
	var s *scenario.Scenario
	if scenario.Is(docs) {
		s, err = scenario.Parse(docs)
	} else {
		s, err = scenario.DefaultWith(docs, plugged)
	}
	if err != nil {
		return nil, err
	}
	if s.Plugged = plugged; options.Controller != nil {
		err = options.Controller.setSettles(s)
	}
	return s, err
}

func (o *Options) plugged() (plugged scenario.Plugged, err error) {
	if o.Router != nil {
		plugged.Providers = []router.Provider{o.Router.Provider}
		plugged.Proxy, err = o.Router.proxy()
	}
	if o.Controller != nil && err == nil {
		err = o.Controller.plug(&plugged)
	}
	return plugged, err
}

func describe(v sim.Violation) error {
	err := fmt.Errorf("%w at %s, %s (%s): %s", ErrViolation, v.At, v.Rule, v.Guarantee, v.Detail)
	if v.Write != "" {
		return fmt.Errorf("%w; the write was %s", err, v.Write)
	}
	return err
}
