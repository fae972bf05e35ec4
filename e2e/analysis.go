package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/e2e/internal/gate"
	"github.com/trafficshift/trafficshift/e2e/internal/kubelet"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

type analysisTask struct{}

func analysisCommand(o *options) *cobra.Command {
	cmd := &cobra.Command{Use: "analysis", Short: "Abort a bad version and promote a good one, by what a real Prometheus measures", Args: cobra.NoArgs}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		updates, err := runJob[[]gate.Update](cmd.Context(), o, "analysis", job{Traefik: true, Analysis: &analysisTask{}})
		if err != nil {
			return err
		}
		var verdict error
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "image\terror rates\tanalysis\tserving\tsent\tfailed\ttook\tresult")
		for _, u := range updates {
			result := "pass"
			if u.Fault != "" {
				result, verdict = "FAIL: "+u.Fault, errFailed
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%d\t%s\t%s\n", u.Image, strings.Join(u.Values, " "), u.Verdict, u.Serving, u.Sent, u.Failed, u.Took.Round(time.Second), result)
		}
		fmt.Fprintf(table, "\nThe logs are in %s\n", o.Out)
		return cmp.Or(table.Flush(), verdict)
	}
	return cmd
}

func (analysisTask) run(ctx context.Context, at site) ([]gate.Update, error) {
	manifests, err := gate.Manifests()
	if err != nil {
		return nil, err
	}
	at.keep("kubelet", kubelet.New(at.cluster, kubelet.HTTP, manifests.All(object.Service), scenario.Settings{}).Run)
	return gate.Run(ctx, at.cluster, manifests)
}
