// Package rollouttest tests Rollout manifests without a cluster. It runs the
// planner against a simulated one in virtual time, and checks the guarantees
// after every write. docs/scenarios.md describes the input, and
// docs/guarantees.md the checks.
package rollouttest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/trafficshift/trafficshift/internal/explore"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/internal/scenario"
	"github.com/trafficshift/trafficshift/internal/sim"
	"github.com/trafficshift/trafficshift/internal/timeline"
)

// Simulate plays YAML or JSON documents: a Scenario and its manifests, or plain
// manifests, which are deployed, given a new image and promoted to the end.
//
// The error lists every broken guarantee and unmet expectation, or says why the
// input is unusable. The timeline is for people to read, and its layout may
// change; it is empty only for unusable input.
func Simulate(documents []byte) (timelineText string, err error) {
	s, err := read(documents)
	if err != nil {
		return "", err
	}
	result, err := sim.Play(s)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	errs := []error{timeline.Text(&text, result)}
	for _, v := range result.Violations {
		errs = append(errs, describe(v))
	}
	return text.String(), errors.Join(errs...)
}

// Explore searches every run of the manifests among the documents that has up
// to that many faults, such as dying pods, aborts and GitOps reverts. One fault
// takes about a second, and each further one some thirty times as long.
//
// It returns nil only if the search was complete and found nothing. If a run
// breaks a guarantee, the error ends with a scenario for [Simulate] that replays
// it. If ctx ends first, the error wraps ctx.Err().
func Explore(ctx context.Context, documents []byte, faults int) error {
	s, err := read(documents)
	if err != nil {
		return err
	}
	report, err := explore.Search(ctx, s, explore.Options{Faults: faults})
	switch {
	case err != nil:
		return err
	case report.Violation != nil:
		return fmt.Errorf("%w\n\n%s", describe(*report.Violation), report.Trace)
	case report.Complete:
		return nil
	}
	cause := ctx.Err()
	if cause == nil {
		cause = errors.New("there are too many states to keep")
	}
	return fmt.Errorf("the search stopped among the runs with %d faults, after %d states: %w", report.Faults+1, report.States, cause)
}

func read(documents []byte) (*scenario.Scenario, error) {
	docs, err := manifest.Read("input", bytes.NewReader(documents))
	if err != nil {
		return nil, err
	}
	if scenario.Is(docs) {
		return scenario.Parse(docs)
	}
	return scenario.Default(docs)
}

func describe(v sim.Violation) error {
	if v.Write == "" {
		return fmt.Errorf("at %s, %s (%s): %s", v.At, v.Rule, v.Guarantee, v.Detail)
	}
	return fmt.Errorf("at %s, %s (%s): %s; the write was %s", v.At, v.Rule, v.Guarantee, v.Detail, v.Write)
}
