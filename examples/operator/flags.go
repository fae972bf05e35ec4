package main

import (
	"flag"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/controller/sigv4"
	"github.com/trafficshift/trafficshift/examples/operator/internal/notifications"
)

// settings are the command line.
type settings struct {
	controller       controller.Options
	manager          manager.Options
	notifications    notifications.Options
	istiod           string
	verbose, version bool
}

func parseFlags() *settings {
	s := &settings{controller: controller.Options{SigV4: sigv4.New()}}
	c, m := &s.controller, &s.manager
	flag.DurationVar(&c.Settle, "settle", 12*time.Second, "how long proxies take to learn of a change; negative for no wait")
	flag.DurationVar(&c.ALBSettle, "alb-settle", time.Minute, "how long an ALB target group takes to follow its Service; negative for no wait")
	flag.StringVar(&s.istiod, "istiod", "", "ask the istiods of this `namespace`, such as istio-system, when a change has reached the proxies")
	flag.StringVar(&c.FieldManager, "field-manager", "rollouts-controller", "the name under which writes are recorded")
	flag.StringVar(&c.InstanceID, "instance-id", "", "run the Rollouts with this controller-instance-id label, instead of those with none")
	flag.Func("namespace", "run only the Rollouts of this `namespace`; may be repeated (default: all)", s.addNamespace)
	flag.TextVar(&c.Analyses, "analyses", controller.OwnAnalyses, "`which` AnalysisRuns to measure: own (those that this operator creates), all, or none (leave them to upstream's controller)")
	flag.StringVar(&c.PrometheusAddress, "prometheus-address", "", "the `URL` for Prometheus metrics that give none")
	flag.StringVar(&c.SecretsNamespace, "secrets-namespace", "", "the `namespace` of the Secrets for Datadog that all share (default: the pod's)")
	flag.StringVar(&s.notifications.Namespace, "notifications-namespace", "argo-rollouts", "the `namespace` of upstream's ConfigMap and Secret for notifications; empty to send none")
	flag.BoolVar(&s.notifications.SelfService, "self-service-notification-enabled", false, "also send notifications by the ConfigMap and Secret of a Rollout's own namespace")
	flag.IntVar(&c.Workers, "workers", 8, "how many plans are applied at once, not counting aborts and slow ones")
	flag.BoolVar(&m.LeaderElection, "leader-elect", false, "act only while holding a Lease")
	flag.StringVar(&m.LeaderElectionNamespace, "leader-election-namespace", "", "where the Lease is kept (default: the pod's namespace)")
	flag.StringVar(&m.Metrics.BindAddress, "metrics-bind-address", "0", "where to serve /metrics, such as :8080; 0 for nowhere")
	flag.StringVar(&m.HealthProbeBindAddress, "health-probe-bind-address", "0", "where to serve /healthz and /readyz, such as :8081; 0 for nowhere")
	flag.BoolVar(&s.verbose, "verbose", false, "also log waits and stale plans")
	flag.BoolVar(&s.version, "version", false, "print the version and exit")
	flag.Parse()
	m.LeaderElectionID, m.LeaderElectionReleaseOnCancel = leaseName(c.InstanceID), true
	s.notifications.Namespaces, s.notifications.InstanceID, s.notifications.FieldManager = c.Namespaces, c.InstanceID, c.FieldManager
	return s
}

func (s *settings) addNamespace(name string) error {
	if problems := validation.IsDNS1123Label(name); len(problems) > 0 {
		return fmt.Errorf("not a namespace: %s", problems[0])
	}
	s.controller.Namespaces = append(s.controller.Namespaces, name)
	return nil
}

// leaseName differs from upstream's, whose controller may run analyses beside us.
func leaseName(instanceID string) string {
	return strings.TrimSuffix("trafficshift-"+strings.ToLower(strings.ReplaceAll(instanceID, "_", "-")), "-")
}
