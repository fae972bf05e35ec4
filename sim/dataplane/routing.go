package dataplane

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// Routing is what a proxy knows of the routers and the lanes.
type Routing []Part

// Part is what a proxy learns of in one piece: a router, a Service's selector
// or one subset. With nothing but an ID it is a part that does not exist.
type Part struct {
	ID     PartID
	Router *RouteTable
	// Lane is set for a Service or a subset.
	Lane     Lane
	Selector map[string]string
}

// PartID names a [Part].
type PartID struct {
	object.Key
	Subset string
}

// Equal reports whether two parts send requests to the same pods.
func (p Part) Equal(other Part) bool {
	return p.Lane == other.Lane && maps.Equal(p.Selector, other.Selector) && p.Rules() == other.Rules()
}

// Rules returns a text that is equal for routers that route alike.
func (p Part) Rules() string {
	if p.Router == nil {
		return ""
	}
	return p.Router.source
}

// RoutingOf returns the routing of a proxy that is up to date.
func RoutingOf(w object.World) Routing {
	routing := make(Routing, 0, 8)
	for _, o := range w {
		routing = routing.plus(o)
	}
	return routing
}

// PartsOf returns the routing that one object, which may be nil, defines.
func PartsOf(o *object.Object) Routing {
	if o == nil {
		return nil
	}
	return Routing(nil).plus(o)
}

func (r Routing) plus(o *object.Object) Routing {
	if router := RouterOf(o); router != nil {
		return append(r, Part{ID: PartID{Key: o.Key}, Router: router})
	}
	switch o.Kind {
	case object.Service:
		r = append(r, Part{ID: PartID{Key: o.Key}, Lane: Lane{Namespace: o.Namespace, Service: o.Name}, Selector: object.As[corev1.Service](o).Spec.Selector})
	case object.DestinationRule:
		rule := object.Derived(o, readDestinationRule)
		for _, subset := range rule.Subsets {
			r = append(r, Part{ID: PartID{o.Key, subset.Name}, Lane: LaneOf(rule.Host, subset.Name, o.Namespace), Selector: subset.Labels})
		}
	}
	return r
}

// Part returns the part with an ID, whether or not it exists.
func (r Routing) Part(id PartID) Part {
	if i := r.index(id); i >= 0 {
		return r[i]
	}
	return Part{ID: id}
}

func (r Routing) index(id PartID) int {
	for i := range r {
		if r[i].ID == id {
			return i
		}
	}
	return -1
}

// With returns the routing of a proxy that holds another version of one part.
func (r Routing) With(p Part) Routing {
	if i := r.index(p.ID); i >= 0 {
		return slices.Concat(r[:i], Routing{p}, r[i+1:])
	}
	return append(slices.Clip(r), p)
}

// Defines returns the part that defines a lane, or nil.
func (r Routing) Defines(lane Lane) *Part {
	var wildcard *Part
	for i := range r {
		switch r[i].Lane {
		case lane:
			return &r[i]
		case Lane{lane.Namespace, "*", lane.Subset}:
			wildcard = &r[i]
		}
	}
	return wildcard
}

// Route returns the route that takes a request, or nil.
func (r Routing) Route(request *Request) *Route {
	if key := request.Router; key.Kind == object.Service {
		return &Route{Router: key, Destinations: []Destination{{Lane{Namespace: key.Namespace, Service: key.Name}, 100}}}
	}
	router := r.Part(PartID{Key: request.Router}).Router
	switch {
	case request.beside != nil:
		return r.besideCanary(request.beside, request)
	case router == nil:
		return nil
	case router.plugged != nil:
		return r.throughPlugged(router.plugged.Proxy, request)
	case router.gateway != nil:
		return r.throughGateway(router.gateway, request)
	case router.canary != nil:
		return r.besideCanary(router.canary, request)
	}
	route := r.firstTaker(router, request)
	if route != nil && route.Router.Kind == object.Ingress {
		return r.withCanary(route, request)
	}
	return route
}

// Routes returns all the routes of a router, with what other objects make of them.
func (r Routing) Routes(key object.Key) []*Route {
	if key.Kind == object.Service {
		return []*Route{r.Route(&Request{Router: key})}
	}
	router := r.Part(PartID{Key: key}).Router
	if router.plugged != nil {
		return r.pluggedRoutes(router)
	}
	if !slices.ContainsFunc(r, func(p Part) bool { return p.Router != nil && p.Router.canary != nil }) || key.Kind != object.Ingress {
		return router.Routes
	}
	var routes []*Route
	for _, route := range router.Routes {
		routes = append(routes, r.withCanary(route, &Request{}))
	}
	return append(routes, r.headerRoutes(key)...)
}

// firstTaker tries a router's routes in order.
func (r Routing) firstTaker(router *RouteTable, request *Request) *Route {
	if len(router.Routes) == 0 {
		return nil
	}
	protocol := request.Protocol
	if protocol == "" || request.Router.Kind == object.Ingress {
		protocol = router.Routes[0].Protocol
	}
	takes := func(route *Route) bool { return route.Protocol == protocol && route.accepts(request) }
	for _, route := range router.candidates(request) {
		if !takes(route) {
			continue
		}
		if route.delegate.Name == "" {
			return route
		}
		delegate := r.Part(PartID{Key: route.delegate}).Router
		if delegate == nil && route.delegate.Namespace != route.Router.Namespace {
			return route // it leads out of the simulation
		}
		if delegate != nil {
			if i := slices.IndexFunc(delegate.Routes, func(inner *Route) bool { return inner.delegate.Name == "" && takes(inner) }); i >= 0 {
				return delegate.Routes[i]
			}
		}
	}
	return nil
}
