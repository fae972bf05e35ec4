package routing

import (
	"cmp"
	"slices"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// SurveyNeeds returns the queries that [Routing.OthersSendToStable] depends on.
func (c *Config) SurveyNeeds(providers []router.Provider) (queries []patch.Query) {
	for _, provider := range providers {
		if surveyor, ok := provider.(router.Surveyor); ok && c.common.ShrinksStable {
			queries = append(queries, surveyor.SurveyNeeds(c.common.Owner.Namespace)...)
		}
	}
	return queries
}

// OthersSendToStable reports whether an object that is not steered sends requests to a stable lane.
func (r *Routing) OthersSendToStable(c *Config, providers []router.Provider, objects router.Objects) bool {
	if !c.common.ShrinksStable || r.Picture.Lanes == nil {
		return false
	}
	for _, lane := range r.Picture.Lanes.Lanes() {
		to := router.Destination{Namespace: c.common.Owner.Namespace, Host: cmp.Or(lane.ID.Service, r.subsets.Host), Subset: lane.ID.Subset}
		for _, provider := range providers {
			if surveyor, ok := provider.(router.Surveyor); ok && lane.Role == traffic.Stable && slices.ContainsFunc(surveyor.SendersTo(to, objects), r.Ignores) {
				return true
			}
		}
	}
	return false
}

// IsSame reports whether two references are to one object, in whatever version.
func IsSame(a, b patch.Ref) bool {
	return a.Kind == b.Kind && a.Namespace == b.Namespace && a.Name == b.Name
}

// Ignores reports whether no router has read an object.
func (r *Routing) Ignores(object patch.Ref) bool {
	isIt := func(guard patch.Guard) bool { return IsSame(guard.Object, object) }
	return !slices.ContainsFunc(r.Picture.Routers, func(routes traffic.Router) bool { return slices.ContainsFunc(routes.Routing().Guards, isIt) })
}
