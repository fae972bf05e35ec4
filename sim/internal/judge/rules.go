package judge

import (
	"slices"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// dropRules leaves of a Gateway API route what belongs to its user.
func (o ownership) dropRules(obj *object.Object, spec, labels tree) {
	for _, app := range o.apps {
		delete(labels, app.InProgressLabel())
	}
	routes := dataplane.RouterOf(obj).Routes
	keep(spec, "rules", func(i int, rule tree) bool {
		route := routes[i]
		if o.steers(route) {
			keep(rule, "backendRefs", func(i int, backend tree) bool {
				lane := route.Destinations[i].Lane
				if o.isLane(lane) {
					delete(backend, "weight")
				}
				return !o.isArm(lane)
			})
			rule["share of other backends"] = o.foreignShare(route.Destinations)
		}
		return !slices.ContainsFunc(o.apps, func(a dataplane.App) bool { return a.Manages(route) })
	})
}
