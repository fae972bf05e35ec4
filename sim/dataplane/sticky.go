package dataplane

// StickyLegs follows the clients that a route, which may be nil, keeps with each
// of its destinations. Their number is not known, so Percent means nothing.
func (v View) StickyLegs(route *Route) (legs Legs) {
	if route == nil || !route.Sticky {
		return nil
	}
	for _, d := range route.Destinations {
		legs = append(legs, v.leg(route, d))
	}
	return legs
}
