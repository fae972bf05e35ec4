package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/router"
)

const (
	defaultFieldManager = marks.DefaultFieldManager
	defaultWorkers      = 8
)

// Options are the settings of [Add]. The zero value has the defaults.
type Options struct {
	// Kind, if set, is a kind of your own that is run in place of Rollouts.
	Kind *rollout.Kind
	// Namespaces are those whose Rollouts, Experiments and analyses are run. Empty means all.
	Namespaces []string
	// InstanceID is the controller-instance-id label that a Rollout must have
	// to be run. Empty means that it must have none.
	InstanceID string
	// Settle and ALBSettle are as in [rollout.Options]: 12 seconds and a minute
	// by default, and no wait if negative.
	Settle, ALBSettle time.Duration
	// SignSources tell when a change has reached the proxies, or that it has not. With
	// none, the settle times and the status of Gateway API's routes decide.
	SignSources []SignSource
	// Routers are your own, beside those that are built in.
	Routers []router.Provider
	// RouterKinds are the kinds that Routers mark. They are watched from the
	// start, so that an object is released even if no Rollout reads its kind any more.
	RouterKinds []schema.GroupVersionKind
	// Analyses says which AnalysisRuns are measured. It defaults to [OwnAnalyses].
	Analyses Analyses
	// Providers are your own, by their key under a metric's provider. They
	// replace a built-in one of the same name, and nil turns one off.
	Providers map[string]Provider
	// Plugins decide the plugin steps, by name.
	Plugins map[string]Plugin
	// PrometheusAddress is for the metrics that give no address.
	PrometheusAddress string
	// SigV4 signs the requests of Prometheus metrics with authentication.sigv4. Set it
	// to sigv4.New(); without it, such a metric is refused.
	SigV4 Signer
	// SecretsNamespace has the Secrets for Datadog that all namespaces share. It
	// defaults to that of the controller's pod.
	SecretsNamespace string
	// OnEvent is given each Event that is recorded, in order. It has a goroutine of its own,
	// so it may be slow, but Events are dropped while 1,000 wait for it.
	OnEvent func(*corev1.Event)
	// Notify is given each Event too, with the object as it was before the write that the
	// Event tells of. Plans call it, so it must not block, and must not modify the object.
	Notify func(object metav1.Object, event patch.Event)
	// FieldManager is the name on writes and Events. It defaults to
	// "rollouts-controller", which is upstream's.
	FieldManager string
	// Workers is how many plans are applied at once, not counting aborts and
	// plans that have taken more than a second. It defaults to 8.
	Workers int
	// Lease stops writes once the manager's leadership may have lapsed. Set it
	// whenever the manager elects a leader.
	Lease *Lease
}

func (o *Options) runsNamespace(namespace string) bool {
	return len(o.Namespaces) == 0 || slices.Contains(o.Namespaces, namespace)
}

// Add adds the controller to a manager that has not started. It also adds a
// readiness and a health check, and registers its metrics with controller-runtime.
//
// The controller has its own cache, so the manager's scheme and cache need no
// settings. Add makes no request, and the cluster's CRDs may come later.
func Add(mgr manager.Manager, options Options) error {
	if options.Workers < 0 {
		return fmt.Errorf("the number of workers is %d; use 1 or more, or 0 for the default", options.Workers)
	}
	if err := options.Analyses.UnmarshalText([]byte(cmp.Or(options.Analyses, OwnAnalyses))); err != nil {
		return err
	}
	if options.Kind != nil {
		if err := options.Kind.Check(); err != nil {
			return err
		}
	}
	options.Workers = cmp.Or(options.Workers, defaultWorkers)
	options.FieldManager = cmp.Or(options.FieldManager, defaultFieldManager)
	podNamespace, _ := os.ReadFile("/var/run/secrets/kubernetes.io/serviceaccount/namespace") // There is none outside a pod.
	options.SecretsNamespace = cmp.Or(options.SecretsNamespace, string(podNamespace))
	r, err := newReconciler(mgr, options)
	if err != nil {
		return err
	}

	// A standby fills its cache too, so that it is ready to take over.
	kinds := options.standingKinds()
	r.objects.Watch(kinds...)
	r.objects.require(options.ownerKind())

	name := strings.TrimSuffix("trafficshift-"+options.InstanceID, "-")
	if options.Kind != nil {
		name += "-" + strings.ToLower(options.Kind.Kind)
	}
	c, err := controller.NewTyped(name, mgr, controller.TypedOptions[patch.Ref]{
		Reconciler:              r,
		MaxConcurrentReconciles: r.workers.goroutines(),
		UsePriorityQueue:        new(true),
		LogConstructor: func(subject *patch.Ref) logr.Logger {
			if subject == nil {
				return mgr.GetLogger()
			}
			return mgr.GetLogger().WithValues("object", subject.String())
		},
	})
	if err != nil {
		return err
	}
	lead := func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[patch.Ref]) error {
		r.wakes.queue = queue.(priorityqueue.PriorityQueue[patch.Ref])
		r.measurer.leading, r.measurer.wake = ctx, queue.Add
		r.plugins.leading, r.plugins.wake = ctx, queue.Add
		r.signs.start(ctx, queue.Add)
		r.pulse.start(r.wakes.wakeFirst)
		r.objects.Watch(kinds...) // CRDs may have come while this was a standby.
		r.objects.subscribe(r.wakes)
		return nil
	}
	return errors.Join(
		c.Watch(source.TypedFunc[patch.Ref](lead)),
		mgr.AddReadyzCheck(name, func(*http.Request) error { return r.objects.check(options.ownerKind(), kinds) }),
		mgr.AddHealthzCheck(name, func(*http.Request) error { return errors.Join(r.pulse.check(), r.objects.checkProgress()) }),
		metrics.Registry.Register(r.metrics),
	)
}

func newReconciler(mgr manager.Manager, options Options) (*reconciler, error) {
	server, err := connect(mgr.GetConfig(), options.Lease.fence(mgr.GetHTTPClient()))
	if err != nil {
		return nil, err
	}
	objects, err := addReader(mgr, server, options.Namespaces, keepForPlans)
	if err != nil {
		return nil, err
	}
	events, err := addRecorder(mgr, server, options.FieldManager, options.OnEvent)
	if err != nil {
		return nil, err
	}
	workers, providers := newWorkers(options.Workers), providersOf(&options, server)
	r := &reconciler{
		options: options,
		planning: rollout.Options{
			Settle: options.Settle, ALBSettle: options.ALBSettle, FieldManager: options.FieldManager, InstanceID: options.InstanceID,
			Measurer: options.asMeasurer(providers),
		},
		objects:  objects,
		client:   &Client{server: server, fieldManager: options.FieldManager},
		events:   events,
		workers:  workers,
		measurer: &measurer{providers: providers, secrets: server.readSecrets, turns: newTurns(), log: mgr.GetLogger(), runs: map[patch.Ref]*runWork{}},
		plugins:  &pluginRunner{calls: map[patch.Ref]*pluginCall{}},
		signs:    newSignPollers(options.SignSources),
		backoffs: newBackoffs(),
		undone:   newUndoneWrites(),
		rivals:   &rivals{fieldManager: options.FieldManager, rollouts: map[patch.Ref]expectation{}},
		metrics:  newSubjectMetrics(),
		pulse:    newPulse(&options),
	}
	r.planning.Plugins = r.plugins.wrap(options.Plugins)
	r.wakes = newWaker(&r.options, workers.interrupt)
	return r, nil
}
