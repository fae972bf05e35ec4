// Command operator runs canary and blue-green Rollouts with package controller.
package main

import (
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/go-logr/logr"
	_ "golang.org/x/crypto/x509roots/fallback" // CA roots, for an image that has none
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/controller/istiod"
	"github.com/trafficshift/trafficshift/examples/operator/internal/notifications"
)

func main() {
	s := parseFlags()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "operator: unexpected argument %q; see --help\n", flag.Arg(0))
		os.Exit(2)
	}
	if s.version {
		fmt.Println("operator", version(), runtime.Version())
		return
	}
	if err := run(s); err != nil {
		fmt.Fprintln(os.Stderr, "operator:", err)
		os.Exit(1)
	}
}

func run(s *settings) error {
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
	if server.Proxy == nil {
		// This is the default, but without it plain HTTP, as behind kubectl
		// proxy, gets a transport that keeps only two connections open.
		server.Proxy = http.ProxyFromEnvironment
	}
	if s.controller.Lease, err = controller.NewLease(server, &s.manager); err != nil {
		return err
	}
	mgr, err := manager.New(server, s.manager)
	if err != nil {
		return err
	}
	if s.notifications.Namespace != "" {
		notifier, err := notifications.Add(mgr, s.notifications)
		if err != nil {
			return err
		}
		s.controller.Notify = notifier.Notify
	}
	if s.istiod != "" {
		source, err := istiod.New(server, s.istiod)
		if err != nil {
			return err
		}
		s.controller.SignSources = []controller.SignSource{source}
	}
	if err := controller.Add(mgr, s.controller); err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}

// version is what Go has stamped on the binary: a tag, or a commit's time and hash.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "unknown"
}
