package dataplane

import (
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/sim/object"
)

// A plugged router's routes cannot be listed. So they are told by three
// requests: a plain one, one for the header route "testers", and one for the
// mirror route "shadow".
const (
	headerRoute = "testers"
	mirrorRoute = "shadow"
)

// pluggedRouter is an object that an [object.Proxy] reads.
type pluggedRouter struct{ *RouteTable }

func readPlugged(o *object.Object) pluggedRouter {
	annotations := maps.Collect(maps.All(o.Meta.Annotations))
	delete(annotations, object.ChurnAnnotation)
	router := &RouteTable{source: string(o.Spec()) + string(object.Marshal(annotations)), plugged: o}
	// Requests enter by the user's objects, not by those that a router keeps beside them.
	if o.Owner() == nil {
		router.Probes = []*Request{{Router: o.Key}, {Router: o.Key, Headers: map[string]string{"x-tester": "a"}}, {Router: o.Key, Path: "/api"}}
	}
	return pluggedRouter{router}
}

func (r Routing) pluggedObjects() (objects []*object.Object) {
	for i := range r {
		if router := r[i].Router; router != nil && router.plugged != nil {
			objects = append(objects, router.plugged)
		}
	}
	return objects
}

// pluggedRouters returns those of a plugged router's objects that a user wrote.
func (r Routing) pluggedRouters() (keys []object.Key) {
	for _, o := range r.pluggedObjects() {
		if o.Owner() == nil {
			keys = append(keys, o.Key)
		}
	}
	return keys
}

// throughPlugged asks a plugged router's proxy where a request goes.
func (r Routing) throughPlugged(proxy *object.Proxy, request *Request) *Route {
	objects := r.pluggedObjects()
	answer := proxy.Route(objects, object.Request{Method: request.method(), Path: request.path(), Headers: request.Headers})
	total := 0.0
	for _, weight := range answer.Weights {
		total += weight
	}
	if total <= 0 {
		return nil
	}
	lane := func(service string) Lane { return Lane{Namespace: request.Router.Namespace, Service: service} }
	route := &Route{Router: request.Router, Protocol: HTTP, plugged: true}
	for _, service := range slices.Sorted(maps.Keys(answer.Weights)) {
		route.Destinations = append(route.Destinations, Destination{lane(service), 100 * answer.Weights[service] / total})
	}
	for _, service := range slices.Sorted(maps.Keys(answer.Mirrors)) {
		route.Name, route.Mirrors = mirrorRoute, append(route.Mirrors, Destination{lane(service), answer.Mirrors[service]})
	}
	if answer.Needs != "" {
		route.Needs = lane(answer.Needs)
	}
	if len(request.Headers) > 0 && !maps.Equal(answer.Weights, proxy.Route(objects, object.Request{Method: request.method(), Path: request.path()}).Weights) {
		route.Name = headerRoute
	}
	return route
}

func (r Routing) pluggedRoutes(router *RouteTable) (routes []*Route) {
	for _, probe := range router.Probes {
		if route := r.Route(probe); route != nil && (route.Name != "" || len(routes) == 0) {
			routes = append(routes, route)
		}
	}
	return routes
}
