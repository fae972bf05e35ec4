// Command operator runs Argo Rollouts canaries with trafficshift. It holds no
// rollout logic: it watches, asks the library for a plan, and applies it.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/trafficshift/trafficshift/rollout"
)

// settings are the command line.
type settings struct {
	planning       rollout.Options
	workers        int
	leaderElect    bool
	leaseNamespace string
	metricsAddress string
	probeAddress   string
	verbose        bool
}

func (s *settings) bind(flags *flag.FlagSet) {
	flags.DurationVar(&s.planning.Settle, "settle", 12*time.Second, "how long proxies take to learn of a change; negative for no wait")
	flags.DurationVar(&s.planning.ALBSettle, "alb-settle", time.Minute, "how long an ALB target group takes to follow its Service; negative for no wait")
	flags.StringVar(&s.planning.FieldManager, "field-manager", "rollouts-controller", "the name under which writes are recorded")
	flags.StringVar(&s.planning.InstanceID, "instance-id", "", "run the Rollouts with this controller-instance-id label, instead of those with none")
	flags.IntVar(&s.workers, "workers", 8, "how many objects are reconciled at once")
	flags.BoolVar(&s.leaderElect, "leader-elect", false, "act only while holding a Lease")
	flags.StringVar(&s.leaseNamespace, "leader-election-namespace", "", "where the Lease is kept (default: the pod's namespace)")
	flags.StringVar(&s.metricsAddress, "metrics-bind-address", "0", "where to serve /metrics, such as :8080; 0 for nowhere")
	flags.StringVar(&s.probeAddress, "health-probe-bind-address", "0", "where to serve /healthz and /readyz, such as :8081; 0 for nowhere")
	flags.BoolVar(&s.verbose, "verbose", false, "also log waits and stale plans")
}

func main() {
	var s settings
	s.bind(flag.CommandLine)
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "operator: unexpected argument %q; see --help\n", flag.Arg(0))
		os.Exit(2)
	}
	if os.Getenv("GOMAXPROCS") == "" {
		// The work comes in scraps, so a second thread costs more in waking than it does.
		runtime.GOMAXPROCS(1)
	}
	if err := run(signals.SetupSignalHandler(), s); err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings) error {
	level := slog.LevelInfo
	if s.verbose {
		level-- // logr's V(1)
	}
	logger := logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	server, err := config.GetConfig()
	if err != nil {
		return fmt.Errorf("find the cluster (set KUBECONFIG): %w", err)
	}
	mgr, err := newManager(ctx, server, s)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
