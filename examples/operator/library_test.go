package main

import (
	"context"
	"sync"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/controller"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
	"github.com/trafficshift/trafficshift/router"
)

// These tests use what package controller offers beyond the operator's flags.

func (c *cluster) newManager(u user) manager.Manager {
	u.t.Helper()
	mgr, err := manager.New(c.restConfig(u.t), manager.Options{Metrics: metrics.Options{BindAddress: "0"}})
	check(u.t, err)
	return mgr
}

func (u user) start(mgr manager.Manager) {
	var running sync.WaitGroup
	running.Go(func() {
		if err := mgr.Start(u.t.Context()); err != nil {
			u.t.Error(err)
		}
	})
	u.t.Cleanup(running.Wait)
}

// mesh is Istio under a key that is not built in.
type mesh struct{ istio.Provider }

func (m mesh) Describe() router.Description {
	description := m.Provider.Describe()
	description.Key = "example.com/mesh"
	return description
}

func testOwnRouter(c *cluster, u user) {
	mgr := c.newManager(u)
	check(u.t, controller.Add(mgr, controller.Options{
		Namespaces: []string{u.namespace}, InstanceID: u.instance, Settle: -1, Routers: []router.Provider{mesh{}},
	}))
	u.start(mgr)
	u.pauseCanary("testdata/routes.yaml", "testdata/plugin.yaml")
	u.await("vs/web", weights, "75 25")
	u.delete("rollout/web")
	u.await("dr/web", subsetHashes, "")
}

func testReaderAndClient(c *cluster, u user) {
	t, ctx, mgr := u.t, u.t.Context(), c.newManager(u)
	reader, err := controller.NewReader(mgr, u.namespace)
	check(t, err)
	client, err := controller.NewClient(mgr, controller.ClientOptions{})
	check(t, err)
	web := patch.Ref{APIVersion: v1alpha1.APIVersion, Kind: "Rollout", Namespace: u.namespace, Name: "web"}
	var changes atomic.Int64
	reader.OnChange(func(ref patch.Ref) {
		if ref == web {
			changes.Add(1)
		}
	})
	u.apply("testdata/bare.yaml")
	u.start(mgr)

	found, err := reader.Read(ctx, patch.Query{Ref: web})
	if err != nil || len(found) != 1 {
		t.Fatalf("got %v, %v; want the Rollout", found, err)
	}
	if version, err := client.ResourceVersion(ctx, web); err != nil || version != found[0].GetResourceVersion() {
		t.Errorf("got version %q, %v; want %q", version, err, found[0].GetResourceVersion())
	}
	pause, err := rollout.Pause(found[0])
	check(t, err)
	_, err = patch.Apply(ctx, client, pause)
	check(t, err)
	u.await("rollout/web", "{.spec.paused}", "true")
	awaitCount(t, "changes were told", &changes, 2)

	testUnreadableKinds(ctx, u, reader, client)
}

func testUnreadableKinds(ctx context.Context, u user, reader patch.Reader, client patch.Client) {
	missing := patch.Ref{APIVersion: "example.com/v1", Kind: "Route", Namespace: u.namespace, Name: "web"}
	if found, err := reader.Read(ctx, patch.Query{Ref: missing}); err != nil || len(found) > 0 {
		u.t.Errorf("a kind without a CRD: got %v, %v; want nothing", found, err)
	}
	if _, err := client.ResourceVersion(ctx, missing); !apierrors.IsNotFound(err) {
		u.t.Errorf("a kind without a CRD: got %v, want NotFound", err)
	}
	forbidden := patch.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: u.namespace}
	if _, err := reader.Read(ctx, patch.Query{Ref: forbidden}); !apierrors.IsForbidden(err) {
		u.t.Errorf("a forbidden kind: got %v, want Forbidden", err)
	}
}
