package dataplane

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/sim/object"
)

// View is a routing and the pods behind it.
type View struct {
	Routing Routing
	Pods    []*Pod
	// Registering makes a target group answer only once it has a healthy target.
	Registering bool
}

// ViewOf returns what an up-to-date proxy sees.
func ViewOf(w object.World) View { return View{Routing: RoutingOf(w), Pods: Serving(w)} }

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
	return Outcome{route, v.legs(route, route.Destinations), v.legs(route, route.Mirrors)}
}

func (v View) legs(route *Route, destinations []Destination) Legs {
	var legs Legs
	for _, d := range destinations {
		if d.Percent > 0 {
			legs = append(legs, v.leg(route.Router, d))
		}
	}
	return legs
}

func (v View) leg(router object.Key, d Destination) Leg {
	leg := Leg{Destination: d, Answered: true}
	if d.Service == "" {
		return leg
	}
	service := v.Routing.Defines(Lane{Namespace: d.Namespace, Service: d.Service})
	if service == nil && d.Namespace != router.Namespace {
		return leg
	}
	leg.Part, leg.Answered = v.Routing.Defines(d.Lane), false
	if service == nil || len(service.Selector) == 0 || leg.Part == nil {
		return leg
	}
	healthy := func(t object.Target) bool { return t.Healthy && t.Ingress == router.Name && t.Service == d.Service }
	for _, pod := range v.Pods {
		if pod.Namespace == d.Namespace && object.Selects(leg.Part.Selector, pod.Labels) && (d.Subset == "" || object.Selects(service.Selector, pod.Labels)) {
			leg.Pods = append(leg.Pods, pod)
			leg.Answered = leg.Answered || !v.Registering || router.Kind != object.Ingress || slices.ContainsFunc(pod.targets, healthy)
		}
	}
	return leg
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
