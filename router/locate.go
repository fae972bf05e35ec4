package router

import "github.com/trafficshift/trafficshift/patch"

// Locator is [Routes] that say where each steered route is. When an edit takes
// some routes out of a router's configuration, those are told from the ones that
// stay, and steered until their share is back. For other Routes that works only
// if the first of [traffic.Routing.Guards] is another object than before.
type Locator interface {
	// Locate takes the index of a steered route in [traffic.Routing.Routes].
	Locate(route int) Location
}

// Location is where a route is, whichever configuration it was read with.
type Location struct {
	// Object is the one that a change of the route's weights is written to.
	Object patch.Ref
	// Place tells the route from others in Object.
	Place string
}
