package main

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/patch"
)

func newManager(ctx context.Context, server *rest.Config, s settings) (manager.Manager, error) {
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(corev1.AddToScheme, appsv1.AddToScheme, networkingv1.AddToScheme, v1alpha1.AddToScheme)
	if err := kinds.AddToScheme(scheme); err != nil {
		return nil, err
	}
	if server.Proxy == nil {
		// This is the default, but without it plain HTTP, as behind kubectl
		// proxy, gets a transport that keeps only two connections open.
		server.Proxy = http.ProxyFromEnvironment
	}
	raw, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(server))
	if err != nil {
		return nil, err
	}
	mgr, err := manager.New(server, manager.Options{
		Scheme:                        scheme,
		Cache:                         cache.Options{DefaultTransform: trim, SyncPeriod: new(time.Duration(0)), NewInformer: withDirectRolloutWatch(raw)},
		Metrics:                       metrics.Options{BindAddress: s.metricsAddress},
		HealthProbeBindAddress:        s.probeAddress,
		LeaderElection:                s.leaderElect,
		LeaderElectionID:              leaseName(s.planning.InstanceID),
		LeaderElectionNamespace:       s.leaseNamespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, err
	}
	return mgr, errors.Join(
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("ping", healthz.Ping),
		addController(ctx, mgr, s),
	)
}

// leaseName differs from upstream's, whose controller may run analyses beside us.
func leaseName(instanceID string) string {
	return strings.TrimSuffix("trafficshift-"+strings.ToLower(strings.ReplaceAll(instanceID, "_", "-")), "-")
}

func addController(ctx context.Context, mgr manager.Manager, s settings) error {
	api, err := newAPIClient(mgr, s.planning.FieldManager)
	if err != nil {
		return err
	}
	events, err := newRecorder(ctx, mgr, api)
	if err != nil {
		return err
	}
	wakes := newWaker()
	objects := newObjectCache(mgr, wakes)
	c, err := controller.NewTyped("trafficshift", mgr, controller.TypedOptions[patch.Ref]{
		Reconciler:              &reconciler{objects: objects, wakes: wakes, api: api, events: events, options: s.planning},
		MaxConcurrentReconciles: s.workers,
		ReconciliationTimeout:   time.Minute,
		RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[patch.Ref](100*time.Millisecond, time.Minute),
		LogConstructor: func(ref *patch.Ref) logr.Logger {
			if ref == nil {
				return mgr.GetLogger()
			}
			return mgr.GetLogger().WithValues("object", ref.String())
		},
	})
	if err != nil {
		return err
	}
	return c.Watch(source.TypedFunc[patch.Ref](func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[patch.Ref]) error {
		wakes.queue = queue
		return objects.start(ctx, subjects)
	}))
}
