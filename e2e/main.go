// Command e2e sends real requests through a real Istio or Traefik while the operator runs
// Rollouts. The script e2e/run installs what it needs; e2e/README.md is the manual.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/istio"
	"github.com/trafficshift/trafficshift/e2e/internal/sandbox"
)

// errFailed means that everything ran, and the output says what failed.
var errFailed = errors.New("failed")

func main() {
	switch err := run(); {
	case errors.Is(err, errFailed):
		os.Exit(1)
	case err != nil:
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(2)
	}
}

func run() error {
	if sandbox.Inside() {
		return work(os.Stdin, os.Stdout)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return rootCommand().ExecuteContext(ctx)
}

// options are the flags of every command.
type options struct {
	cluster.Folders
	timeout time.Duration
}

func rootCommand() *cobra.Command {
	o := &options{}
	root := &cobra.Command{
		Use: "e2e/run", Short: "Send real requests through a real proxy, in a private network namespace",
		SilenceErrors: true, SilenceUsage: true, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		PersistentPreRunE: func(*cobra.Command, []string) (err error) {
			if o.Out == "" {
				o.Out, err = os.MkdirTemp("", "trafficshift-e2e-")
			}
			for _, folder := range []*string{&o.Kubernetes, &o.Tools, &o.Out} {
				if err == nil {
					*folder, err = filepath.Abs(*folder)
				}
			}
			return err
		},
	}
	flags := root.PersistentFlags()
	flags.StringVar(&o.Kubernetes, "kubernetes", "", "the `folder` with etcd, kube-apiserver and kube-controller-manager; e2e/run sets it")
	flags.StringVar(&o.Tools, "tools", "", "the `folder` with pilot-discovery, traefik, prometheus, operator and the CRDs; e2e/run sets it")
	flags.StringVar(&o.Out, "out", "", "the `folder` for reports and logs (default: a new temporary one)")
	flags.DurationVar(&o.timeout, "timeout", 15*time.Minute, "the longest that one run may take")
	root.AddCommand(playCommand(o), validateCommand(o), delayCommand(o), analysisCommand(o))
	return root
}

func placeFlag(cmd *cobra.Command) *istio.Place {
	place := new(istio.Place)
	cmd.Flags().TextVar(place, "istiod", place, "ask istiod for signs of arrival, at the address of a `pod` or on loopback")
	return place
}
