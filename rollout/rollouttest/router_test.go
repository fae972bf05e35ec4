package rollouttest_test

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/gateway"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/nginx"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/traffic"
)

// builtIn offers one of our routers as a stranger's would be, with the
// simulator's own model of its proxy behind Route.
func builtIn(t *testing.T, provider router.Provider, app fixture.Routing, kind, trafficRouting string) rollouttest.Router {
	t.Helper()
	r := rollouttest.Router{Provider: provider, TrafficRouting: trafficRouting}
	for _, d := range fixture.Documents(t, fixture.App{Router: app}.YAML()) {
		if d.Object.GetKind() == kind {
			r.Kinds, r.Manifests = []schema.GroupVersionKind{d.Object.GroupVersionKind()}, string(object.Marshal(d.Object))
		}
	}
	var decoded sync.Map
	r.Route = func(objects []*unstructured.Unstructured, request rollouttest.Request) (answer rollouttest.Answer) {
		var world object.World
		for _, u := range objects {
			o, _ := decoded.LoadOrStore(reflect.ValueOf(u.Object).UnsafePointer(), sync.OnceValue(func() *object.Object {
				o, err := object.Decode(object.Key{Kind: kind, Namespace: u.GetNamespace(), Name: u.GetName()}, object.Marshal(u.Object), nil)
				if err != nil {
					panic(err) // the simulator has stored it
				}
				dataplane.RouterOf(o) // is kept in o, and so must not be made concurrently
				return o
			}))
			world = world.With(o.(func() *object.Object)())
		}
		entry := object.Key{Kind: kind, Namespace: "default", Name: "web"}
		route := dataplane.RoutingOf(world).Route(&dataplane.Request{Router: entry, Method: request.Method, Path: request.Path, Headers: request.Headers})
		if route == nil {
			return answer
		}
		byService := func(destinations []dataplane.Destination) map[string]float64 {
			percent := map[string]float64{}
			for _, d := range destinations {
				percent[d.Service] += d.Percent
			}
			return percent
		}
		return rollouttest.Answer{Weights: byService(route.Destinations), Mirrors: byService(route.Mirrors), Needs: route.Needs.Service}
	}
	return r
}

func nginxRouter(t *testing.T) rollouttest.Router {
	t.Helper()
	return builtIn(t, nginx.Provider{}, fixture.NGINX, "Ingress", "nginx: {stableIngress: web}")
}

func TestOurRoutersPassTheStoriesAndTheSearch(t *testing.T) {
	for _, r := range []rollouttest.Router{
		builtIn(t, istio.Provider{}, fixture.Services, "VirtualService", "istio: {virtualService: {name: web, routes: [primary]}}"),
		builtIn(t, alb.Provider{}, fixture.ALB, "Ingress", "alb: {ingress: web, servicePort: 80, rootService: root}"),
		builtIn(t, gateway.Provider{}, fixture.Gateway, "HTTPRoute", "plugins: {argoproj-labs/gatewayAPI: {httpRoute: web}}"),
		nginxRouter(t),
	} {
		t.Run(r.Provider.Describe().Key, func(t *testing.T) {
			t.Parallel()
			if err := rollouttest.CheckRouter(t.Context(), r, rollouttest.Options{}); err != nil {
				t.Error(err)
			}
		})
	}
}

// spoilt is a router with a mistake.
type spoilt struct {
	router.Provider
	routing func(*traffic.Routing)
	split   func(*traffic.Split)
	write   func(*patch.Write)
}

func (s spoilt) Read(spec router.Spec, lanes router.Lanes, objects router.Objects) (router.Routes, []traffic.Problem) {
	routes, problems := s.Provider.Read(spec, lanes, objects)
	if routes == nil {
		return nil, problems
	}
	return spoiltRoutes{routes, s}, problems
}

type spoiltRoutes struct {
	router.Routes
	by spoilt
}

func (s spoiltRoutes) Routing() traffic.Routing {
	routing := s.Routes.Routing()
	if s.by.routing != nil {
		s.by.routing(&routing)
	}
	return routing
}

func (s spoiltRoutes) Write(split traffic.Split) []patch.Write {
	if s.by.split != nil {
		s.by.split(&split)
	}
	writes := s.Routes.Write(split)
	for i := 0; i < len(writes) && s.by.write != nil; i++ {
		s.by.write(&writes[i])
	}
	return writes
}

func TestAFaultyRouterFails(t *testing.T) {
	for want, mistake := range map[string]spoilt{
		"A dead stable revision: violation": {routing: func(r *traffic.Routing) { r.NeedsStable = false }},
		"never stop changing: violation":    {split: func(s *traffic.Split) { s.Retreat = false }},
		"exposure (G3)":                     {write: func(w *patch.Write) { w.Body = bytes.ReplaceAll(w.Body, []byte(`"25"`), []byte(`"75"`)) }},
	} {
		r := nginxRouter(t)
		mistake.Provider, r.Provider = r.Provider, &mistake
		if err := rollouttest.CheckRouter(t.Context(), r, rollouttest.Options{}); !errors.Is(err, rollouttest.ErrViolation) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want a violation with %q", err, want)
		}
	}
}

func TestAnIncompleteRouterIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*rollouttest.Router){
		"give all three":            func(r *rollouttest.Router) { r.Route = nil },
		"give both":                 func(r *rollouttest.Router) { r.Manifests = "" },
		"has no object":             func(r *rollouttest.Router) { r.Manifests = "# none" },
		"is not among Router.Kinds": func(r *rollouttest.Router) { r.Manifests = "{apiVersion: a.b/v1, kind: Other, metadata: {name: web}}" },
		"cannot also hold":          func(r *rollouttest.Router) { r.Kinds[0].Group = "example.com" },
	} {
		r := nginxRouter(t)
		spoil(&r)
		if err := rollouttest.CheckRouter(t.Context(), r, rollouttest.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want an error with %q", err, want)
		}
	}
}
