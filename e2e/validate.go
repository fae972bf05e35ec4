package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/internal/printable"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

type validateTask struct{ Paths []string }

type validateOutcome struct {
	// Versions counts the stored versions, and Specs the different ones among them.
	Versions, Specs int
	Refusals        []string
}

func validateCommand(o *options) *cobra.Command {
	return &cobra.Command{
		Use: "validate FILE...", Short: "Show Istio every VirtualService and DestinationRule that simulated runs write", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			outcome, err := runJob[validateOutcome](cmd.Context(), o, "validate", job{Validate: &validateTask{paths}})
			if err != nil {
				return err
			}
			for _, refusal := range outcome.Refusals {
				fmt.Fprintln(cmd.OutOrStdout(), printable.Line(refusal))
			}
			fmt.Fprintf(cmd.OutOrStdout(), "files: %d; versions of VirtualServices and DestinationRules: %d; different specs: %d; refused: %d\n",
				len(paths), outcome.Versions, outcome.Specs, len(outcome.Refusals))
			if len(outcome.Refusals) > 0 {
				return errFailed
			}
			return nil
		},
	}
}

func (t validateTask) run(ctx context.Context, at site) (*validateOutcome, error) {
	outcome, seen := &validateOutcome{}, map[string]bool{}
	for _, path := range t.Paths {
		s, err := readScenario(path)
		if err != nil {
			return nil, err
		}
		versions, err := simulatedVersions(s, at.mesh.Validates)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		outcome.Versions += len(versions)
		for _, o := range versions {
			spec := o.Kind + o.Namespace + string(o.Spec())
			if seen[spec] {
				continue
			}
			seen[spec] = true
			if refusal, err := at.mesh.Validate(ctx, o); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", path, o.Key, err)
			} else if refusal != "" {
				outcome.Refusals = append(outcome.Refusals, fmt.Sprintf("%s: %s: %s", path, o.Key, refusal))
			}
		}
	}
	outcome.Specs = len(seen)
	return outcome, nil
}

// simulatedVersions plays a scenario in the simulator, and returns every version
// that objects of some kinds had.
func simulatedVersions(s *scenario.Scenario, wanted func(kind string) bool) ([]*object.Object, error) {
	var versions []*object.Object
	var before object.World
	_, err := sim.PlayWatched(s, func(w object.World) {
		for key := range w.ChangedSince(before) {
			if o := w.Get(key); o != nil && wanted(key.Kind) {
				versions = append(versions, o)
			}
		}
		before = w
	})
	return versions, err
}
