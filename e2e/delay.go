package main

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/e2e/internal/delay"
	"github.com/trafficshift/trafficshift/e2e/internal/kubelet"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

type delayTask struct{ Times int }

func delayCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{Use: "delay", Short: "Measure how long a change takes to reach the client", Args: cobra.NoArgs}
	busy := cmd.Flags().Bool("busy", false, "keep the mesh's endpoints changing, so that istiod holds its pushes")
	times := cmd.Flags().Int("times", 20, "how often to make each kind of change")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *times < 1 {
			return errors.New("--times must be at least 1")
		}
		results, err := runJob[[]delay.Result](cmd.Context(), o, "delay", job{Busy: *busy, Delay: &delayTask{*times}})
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "change\ttimes\tshortest\tmedian\tlongest")
		for _, r := range results {
			n := len(r.Delays)
			fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\n", r.Change, n, r.Delays[0].Round(time.Millisecond), r.Delays[n/2].Round(time.Millisecond), r.Delays[n-1].Round(time.Millisecond))
		}
		return table.Flush()
	}
	return cmd
}

func (t delayTask) run(ctx context.Context, at site) ([]delay.Result, error) {
	manifests, err := delay.Manifests()
	if err != nil {
		return nil, err
	}
	at.keep("kubelet", kubelet.New(at.cluster, kubelet.GRPC, manifests.All(object.Service), scenario.Settings{}).Run)
	return delay.Measure(ctx, at.cluster, at.mesh, manifests, t.Times)
}
