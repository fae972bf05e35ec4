package dataplane

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// View is a routing and the pods behind it.
type View struct {
	Routing Routing
	Pods    []*Pod
	// Registering makes a target group answer only once it has a healthy target.
	Registering bool

	balanced []*gatewayRoute
}

// ViewOf returns what an up-to-date proxy sees.
func ViewOf(w object.World) View {
	return View{Routing: RoutingOf(w), Pods: Serving(w), balanced: balancedRoutes(w)}
}

// Outcome is where the requests of one route end.
type Outcome struct {
	// Route is nil if no route takes the requests.
	Route         *Route
	Legs, Mirrors Legs
}

// Leg is a destination with a part of the requests, and the pods behind it.
type Leg struct {
	Destination
	Pods []*Pod
	// Part defines the lane. It is nil if nothing does.
	Part *Part
	// Answered is also true for what lies outside the simulation.
	Answered bool
}

// Legs divide a route's requests.
type Legs []Leg

// Send follows a request.
func (v View) Send(r *Request) Outcome { return v.Follow(v.Routing.Route(r)) }

// Follow follows the requests that take a route, which may be nil.
func (v View) Follow(route *Route) Outcome {
	if route == nil {
		return Outcome{}
	}
	if route.Needs != (Lane{}) {
		if needed := v.leg(route, Destination{route.Needs, 100}); !needed.Answered {
			return Outcome{Route: route, Legs: Legs{needed}}
		}
	}
	return Outcome{route, v.legs(route, route.Destinations), v.legs(route, route.Mirrors)}
}

func (v View) legs(route *Route, destinations []Destination) Legs {
	var legs Legs
	for _, d := range destinations {
		if d.Percent > 0 {
			legs = append(legs, v.leg(route, d))
		}
	}
	return legs
}

func (v View) leg(route *Route, d Destination) Leg {
	router, leg := route.Router, Leg{Destination: d, Answered: true}
	if d.Service == "" {
		return leg
	}
	service := v.Routing.Defines(Lane{Namespace: d.Namespace, Service: d.Service})
	if service == nil && d.Namespace != router.Namespace && !v.holds(d.Namespace) {
		if service = v.namesake(d.Lane); service == nil {
			return leg
		}
	}
	leg.Part, leg.Answered = v.Routing.Defines(d.Lane), false
	if service == nil || len(service.Selector) == 0 || leg.Part == nil {
		return leg
	}
	registers := route.alb || slices.ContainsFunc(v.balanced, func(g *gatewayRoute) bool { return g.key == router })
	healthy := func(t object.Target) bool { return t.Healthy && t.Ingress == router.Name && t.Service == d.Service }
	for _, pod := range v.Pods {
		if pod.Namespace == service.Lane.Namespace && object.Selects(leg.Part.Selector, pod.Labels) && (d.Subset == "" || object.Selects(service.Selector, pod.Labels)) {
			leg.Pods = append(leg.Pods, pod)
			leg.Answered = leg.Answered || !v.Registering || !registers || slices.ContainsFunc(pod.targets, healthy)
		}
	}
	return leg
}

// holds reports whether a namespace is part of the simulation, so that a Service
// which is not seen there does not exist.
func (v View) holds(namespace string) bool {
	return slices.ContainsFunc(v.Routing, func(p Part) bool { return p.ID.Namespace == namespace }) ||
		slices.ContainsFunc(v.Pods, func(p *Pod) bool { return p.Namespace == namespace })
}

// namesake returns the Service behind a subset whose host names a namespace outside
// the simulation, or nil. Manifests without a namespace are played in the default
// one, though their hosts may spell out the one that they are meant for.
func (v View) namesake(lane Lane) *Part {
	if rule := v.Routing.Defines(lane); rule == nil || rule.ID.Namespace != metav1.NamespaceDefault {
		return nil
	}
	return v.Routing.Defines(Lane{Namespace: metav1.NamespaceDefault, Service: lane.Service})
}

// Unserved returns the percentage of requests that nothing answers.
func (legs Legs) Unserved() float64 {
	served := 0.0
	for i := range legs {
		if legs[i].Answered {
			served += legs[i].Percent
		}
	}
	return max(0, 100-served)
}

// Share returns the percentage of requests that reach some of the pods.
func (legs Legs) Share(counts func(*Pod) bool) float64 {
	share := 0.0
	for i := range legs {
		for _, pod := range legs[i].Pods {
			if counts(pod) {
				share += legs[i].Percent / float64(len(legs[i].Pods))
			}
		}
	}
	return share
}

// OfImage returns a test for the pods of an image.
func OfImage(image string) func(*Pod) bool { return func(p *Pod) bool { return p.Image == image } }
