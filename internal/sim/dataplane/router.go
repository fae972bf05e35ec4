package dataplane

import "github.com/trafficshift/trafficshift/internal/sim/object"

// Router is a VirtualService or an Ingress, as a proxy holds it.
type Router struct {
	// Routes are in the order in which they are tried.
	Routes []*Route
	// Probes has a request for every way into every route.
	Probes []*Request

	source string // equal for routers that route alike
	groups []string
}

// Route is one rule of a router.
type Route struct {
	Router   object.Key
	Protocol string
	// Name is an Istio route's name, or that of an Ingress path's backend.
	Name string
	// Ports are those that an Istio route's matches name.
	Ports                 []int
	Destinations, Mirrors []Destination
	// Sticky means that clients stay with a destination, even at weight 0.
	Sticky bool

	accepts  func(*Request) bool
	delegate object.Key
	istio    *istioRoute
	// alb means that requests reach only the pods that are registered as targets.
	alb bool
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

// RouterOf reads a VirtualService or an Ingress.
func RouterOf(o *object.Object) *Router {
	if o.Kind == object.Ingress {
		return object.Derived(o, readIngress)
	}
	return object.Derived(o, readVirtualService).Router
}
