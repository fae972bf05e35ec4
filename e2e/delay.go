package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/e2e/internal/delay"
	"github.com/trafficshift/trafficshift/e2e/internal/kubelet"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/traffic"
)

type delayTask struct{ Times int }

func delayCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{Use: "delay", Short: "Measure how long a change takes to reach the client", Args: cobra.NoArgs}
	busy := cmd.Flags().Bool("busy", false, "keep the mesh's endpoints changing, so that istiod holds its pushes")
	times := cmd.Flags().Int("times", 20, "how often to make each kind of change")
	place := placeFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *times < 1 {
			return errors.New("--times must be at least 1")
		}
		results, err := runJob[[]delay.Result](cmd.Context(), o, "delay", job{Busy: *busy, Istiod: *place, Delay: &delayTask{*times}})
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "change\ttimes\tshortest\tmedian\tlongest\tstrays")
		row := func(name string, delays []time.Duration, strays string) {
			at := func(i int) time.Duration { return delays[i].Round(time.Millisecond) }
			fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\n", name, len(delays), at(0), at(len(delays)/2), at(len(delays)-1), strays)
		}
		var verdict error
		for _, r := range results {
			switch row(r.Change, r.Delays, ""); r.Sign {
			case traffic.Arrived:
				row("  its sign, "+string(r.Sign), r.SignDelays, strconv.Itoa(r.Strays))
			case traffic.Queued:
				row("  its sign, "+string(r.Sign), r.SignDelays, "")
			default:
			}
			if r.Strays > 0 {
				verdict = errFailed
			}
		}
		return cmp.Or(table.Flush(), verdict)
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
