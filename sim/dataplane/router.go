package dataplane

import (
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// RouteTable is an object that says where requests go, as a proxy holds it.
type RouteTable struct {
	// Routes are as the object has them. See [Routing.Routes] for what other
	// objects make of them.
	Routes []*Route
	// Probes has a request for every way into every route.
	Probes []*Request

	// hosts are those that it serves, which may have wildcards. None is all.
	hosts   []string
	source  string // equal for routers that route alike
	groups  []string
	ingress ingressFacts
	// byPath, if set, has the indexes of the routes by how their paths begin.
	byPath map[string][]int

	// At most one of these is set, for a router whose routes are not simply tried in order.
	gateway *gatewayRoute
	canary  *canaryIngress
	plugged *object.Object
}

// IsALB reports whether a router, which may be nil, is a load balancer's.
func (r *RouteTable) IsALB() bool { return r != nil && len(r.Routes) > 0 && r.Routes[0].alb }

// candidates returns, in order, routes among which are all that accept a request.
func (r *RouteTable) candidates(request *Request) []*Route {
	if len(r.byPath) < 2 {
		return r.Routes
	}
	var indexes []int
	path := strings.ToLower(request.path())
	for n := range len(path) + 1 {
		indexes = append(indexes, r.byPath[path[:n]]...)
	}
	slices.Sort(indexes)
	routes := make([]*Route, len(indexes))
	for i, index := range indexes {
		routes[i] = r.Routes[index]
	}
	return routes
}

// SharesHost reports whether a request could be for either of two routers.
func (r *RouteTable) SharesHost(other *RouteTable) bool {
	return len(r.hosts) == 0 || len(other.hosts) == 0 || overlap(r.hosts, other.hosts)
}

func overlap(hosts, others []string) bool {
	return slices.ContainsFunc(hosts, func(ours string) bool {
		return slices.ContainsFunc(others, func(theirs string) bool {
			return globbed(strings.ToLower(ours), strings.ToLower(theirs)) || globbed(strings.ToLower(theirs), strings.ToLower(ours))
		})
	})
}

// Route is one rule of a router.
type Route struct {
	Router   object.Key
	Protocol string
	// Name is a route's or a rule's name, or that of an Ingress path's backend.
	Name string
	// Ports are those that an Istio route's matches name.
	Ports                 []int
	Destinations, Mirrors []Destination
	// Sticky means that clients stay with a destination, even at weight 0.
	Sticky bool
	// Needs, if set, is a lane without whose pods every request fails.
	Needs Lane

	accepts  func(*Request) bool
	delegate object.Key
	istio    *istioRoute
	// alb means that requests reach only the pods that are registered as targets.
	alb bool
	// path is an Ingress's host and path.
	path    string
	backend networkingv1.IngressServiceBackend
	gateway *gatewayRoute
	plugged bool
}

// Lane is a Service, or a subset of its pods.
type Lane struct{ Namespace, Service, Subset string }

func (l Lane) String() string {
	if l.Subset == "" {
		return "Service " + l.Service
	}
	return "subset " + l.Subset + " of " + l.Service
}

// Destination is where a part of a route's requests goes. With no Service, it
// is something that answers by itself, such as a redirect.
type Destination struct {
	Lane
	Percent float64
}

// apportion turns the weights in Percent into percentages. A lone destination
// gets everything, whatever its weight.
func apportion(destinations []Destination) []Destination {
	total := 0.0
	for _, d := range destinations {
		total += d.Percent
	}
	for i := range destinations {
		if d := &destinations[i]; len(destinations) == 1 {
			d.Percent = 100
		} else if total > 0 {
			d.Percent *= 100 / total
		}
	}
	return destinations
}

// RouterOf returns nil for an object that is no router.
func RouterOf(o *object.Object) *RouteTable {
	if o.Proxy != nil {
		return object.Derived(o, readPlugged).RouteTable
	}
	switch o.Kind {
	case object.Ingress:
		return object.Derived(o, readAnyIngress)
	case object.VirtualService:
		return object.Derived(o, readVirtualService).RouteTable
	case object.HTTPRoute, object.GRPCRoute, object.TCPRoute, object.TLSRoute:
		return object.Derived(o, readGatewayRoute).RouteTable
	}
	return nil
}
