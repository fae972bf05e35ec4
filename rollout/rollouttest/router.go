package rollouttest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/object"
)

// Router is a router of your own, with a model of its proxy. Its lanes must be
// Services in the namespace of its objects.
type Router struct {
	// Provider is the router under test. A search calls it concurrently.
	Provider router.Provider
	// Kinds are those of all the objects that Route is to see. Unknown kinds are
	// stored with no schema, defaults or validation.
	Kinds []schema.GroupVersionKind
	// Route says what a proxy that holds some objects does with a request. They may
	// be of different ages, as a proxy's are. It must not modify them, and may be
	// called concurrently. Write it from the proxy's documentation, not from
	// Provider, or the two will share their mistakes.
	Route func(objects []*unstructured.Unstructured, request Request) Answer

	// The rest is for [CheckRouter].

	// TrafficRouting is one line of YAML for a Rollout's trafficRouting, such as
	// "plugins: {example.com/split: {name: web}}".
	TrafficRouting string
	// Manifests are the router's objects as a user writes them, without a
	// namespace. They send every request to port 80 of the Service web-stable,
	// and none to web-canary.
	Manifests string
	// Settle is how long the proxy may take to learn of a change. It defaults to
	// 2 seconds, and must not be less than what Provider's routing says.
	Settle time.Duration
}

// Request is an HTTP request.
type Request struct {
	Method, Path string
	Headers      map[string]string
}

// Answer is where a request goes, by the names of Services. The zero value
// leaves it unanswered.
type Answer struct {
	// Weights are relative. Mirrors have the percentage that is copied.
	Weights, Mirrors map[string]float64
	// Needs, if set, is a Service without whose pods the request fails, wherever
	// the weights would send it.
	Needs string
}

// CheckRouter runs a router through every story that its [router.Description]
// allows, with lagging proxies, and then searches an update as [Explore] does.
// The error has the timeline of each run that failed.
//
// Every guarantee is judged but the fourth, as only you know which fields of the
// router's objects are the user's. Test those with keep steps, in [Simulate].
func CheckRouter(ctx context.Context, r Router, options Options) error {
	if r.TrafficRouting == "" || r.Manifests == "" {
		return errors.New("Router.TrafficRouting or Router.Manifests is empty; give both")
	}
	if _, err := r.proxy(); err != nil {
		return err
	}
	options.Router, options.Controller = &r, nil
	var failures []error
	note := func(name string, result Result, err error) {
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w\n\n%s", name, err, result.Timeline))
		}
	}
	for _, s := range stories(r.Provider.Describe()) {
		documents, err := r.documents(s)
		if err != nil {
			return err
		}
		result, err := Simulate(ctx, documents, options)
		note(s.about, result, err)
	}
	if failures == nil {
		documents, _ := r.documents(searched(r.Provider.Describe())) // the stories' were read
		result, err := Explore(ctx, documents, options)
		note("The search", result, err)
	}
	return errors.Join(failures...)
}

func (r *Router) documents(s story) ([]byte, error) {
	s.app.Router, s.app.TrafficRouting = fixture.Plugged, r.TrafficRouting
	script, err := s.scenario(r.Manifests, max(r.Settle, 2*time.Second))
	return []byte(script + s.app.YAML() + "\n---\n" + r.Manifests), err
}

// proxy installs the router's kinds in the simulator, and returns its model.
func (r *Router) proxy() (*object.Proxy, error) {
	if r.Provider == nil || r.Route == nil || len(r.Kinds) == 0 {
		return nil, errors.New("Router.Provider, Router.Route or Router.Kinds is empty; give all three")
	}
	proxy := &object.Proxy{Route: func(objects []*object.Object, request object.Request) object.Answer {
		held := make([]*unstructured.Unstructured, len(objects))
		for i, o := range objects {
			held[i] = &unstructured.Unstructured{Object: o.Tree()}
		}
		return object.Answer(r.Route(held, Request(request)))
	}}
	for _, kind := range r.Kinds {
		if err := object.Install(kind); err != nil {
			return nil, err
		}
		proxy.Kinds = append(proxy.Kinds, kind.Kind)
	}
	return proxy, nil
}
