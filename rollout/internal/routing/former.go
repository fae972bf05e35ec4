package routing

import (
	"bytes"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// A lane or a route that leaves the spec keeps its selector or its weights, and
// going on without it would shrink the pods that it sends to. So it is steered
// beside the spec's until its share is back. One that cannot be read any more is
// let go: nothing is wrong with a spec that does not name it.

// Steered returns all the lanes and routers, former ones included, as a record has them.
func (c *Config) Steered() record.Steered {
	return steered(slices.Concat(c.Services, c.FormerServices), slices.Concat(c.Routers, c.FormerRouters))
}

func steered(services []router.Service, routers []Router) (all record.Steered) {
	for _, service := range services {
		all.Services = append(all.Services, record.Service{Name: service.Name, Role: service.Role})
	}
	for _, r := range routers {
		all.Routers = append(all.Routers, r.stored())
	}
	return all
}

func (r *Router) stored() record.Router {
	stable, canary := r.services()
	return record.Router{Key: r.Key, Config: edit.JSON(r.Spec.Config), Stable: stable, Canary: canary, ManagedRoutes: r.Spec.ManagedRoutes}
}

// addFormer adds those of some lanes and routers that the spec does not have.
func (c *Config) addFormer(former record.Steered, providers []router.Provider, objects router.Objects) {
	for _, service := range former.Services {
		if !slices.ContainsFunc(c.Services, func(named router.Service) bool { return named.Name == service.Name }) {
			c.FormerServices = append(c.FormerServices, router.Service{Name: service.Name, Role: service.Role})
		}
	}
	for _, stored := range former.Routers {
		isNamed := func(r Router) bool {
			named := r.stored()
			return named.Key == stored.Key && named.Stable == stored.Stable && named.Canary == stored.Canary && bytes.Equal(named.Config, stored.Config)
		}
		r := Router{Provider: providerOf(v1alpha1.RouterConfig{Key: stored.Key}, providers), Spec: c.common}
		if r.Provider == nil || slices.ContainsFunc(c.Routers, isNamed) {
			continue
		}
		r.Description, r.Spec.Config, r.Spec.ManagedRoutes, r.Spec.Services = r.Provider.Describe(), stored.Config, stored.ManagedRoutes, nil
		if stored.Stable != "" {
			r.Spec.Services = []router.Service{{Name: stored.Stable, Role: traffic.Stable}, {Name: stored.Canary, Role: traffic.Canary}}
		}
		var problems []traffic.Problem
		if r.Setup, problems = r.Provider.Configure(r.Spec, objects); len(problems) == 0 {
			c.FormerRouters = append(c.FormerRouters, r)
		}
	}
}

// withFormer returns a router's spec with its earlier versions.
func (c *Config) withFormer(r *Router) router.Spec {
	spec := r.Spec
	stable, canary := r.services()
	for _, former := range c.FormerRouters {
		if wasStable, wasCanary := former.services(); former.Key == r.Key && wasStable == stable && wasCanary == canary {
			spec.Former = append(spec.Former, former.Spec)
		}
	}
	return spec
}

// addFormer adds the former lanes and routes that are still there, and notes them.
func (r *Routing) addFormer(c *Config, objects *store.Store, pods Pods) {
	all := *c
	all.Services, all.Routers = slices.Clip(c.Services), slices.Clip(c.Routers)
	// Each is tried alone, so that one that has been put to another use hides no other.
	try := func(more Config) bool {
		lanes, _, problems := readLanes(&more, objects, pods)
		if lanes == nil || len(problems) > r.laneProblems {
			return false
		}
		all, r.Picture.Lanes = more, lanes
		return true
	}
	for _, service := range c.FormerServices {
		more := all
		more.Services = append(slices.Clip(all.Services), service)
		if store.Get[*corev1.Service](objects, kinds.Service, c.common.Owner.Namespace, service.Name) != nil && try(more) {
			r.Former.Services = append(r.Former.Services, record.Service{Name: service.Name, Role: service.Role})
		}
	}
	steered := map[routeKey]traffic.Route{}
	for i, routes := range r.Routes {
		noteSteered(steered, c.Routers[i].Key, routes)
	}
	for _, former := range c.FormerRouters {
		more := all
		more.Routers = append(slices.Clip(all.Routers), former)
		hasLanes := former.OwnLanes && !slices.ContainsFunc(all.Routers, func(r Router) bool { return r.OwnLanes }) && try(more)
		left, isLeaving := r.leavingRoutes(&former, steered, objects)
		if left != nil && c.Routed() {
			r.Picture.Routers = append(r.Picture.Routers, left)
		}
		if isLeaving || hasLanes {
			r.Former.Routers = append(r.Former.Routers, former.stored())
		}
	}
}

// routeKey tells a steered route from all others. For a router that is no
// [router.Locator], it has only the object that the route was read from.
type routeKey struct {
	router string
	router.Location
}

func keyOf(key string, routes router.Routes, index int) routeKey {
	if locator, ok := routes.(router.Locator); ok {
		return routeKey{key, locator.Locate(index)}
	}
	var first patch.Guard
	if guards := routes.Routing().Guards; len(guards) > 0 {
		first = guards[0]
	}
	return routeKey{key, router.Location{Object: first.Object}}
}

func noteSteered(steered map[routeKey]traffic.Route, key string, routes router.Routes) {
	for i, route := range routes.Routing().Routes {
		if route.Kind == traffic.Steered {
			steered[keyOf(key, routes, i)] = route
		}
	}
}

// leavingRoutes adds a former router's routes to steered, and returns those that were not there, or nil.
// isLeaving is also set if the spec's own router steers some as leaving.
func (r *Routing) leavingRoutes(former *Router, steered map[routeKey]traffic.Route, objects *store.Store) (l *leaving, isLeaving bool) {
	lanes := router.Lanes{Arms: r.arms}
	lanes.Stable.Service, lanes.Canary.Service = former.services()
	routes, _ := former.Provider.Read(former.Spec, lanes, objects)
	if routes == nil {
		return nil, false
	}
	l = &leaving{Router: routes, routing: routes.Routing()}
	if !r.hasLane(l.routing.Lanes, traffic.Stable) || !r.hasLane(l.routing.Lanes, traffic.Canary) {
		return nil, false
	}
	l.routing.Routes, l.routing.Partial, l.routing.NeedsUpkeep = nil, false, false
	for i, route := range routes.Routing().Routes {
		if route.Kind == traffic.Steered {
			key := keyOf(former.Key, routes, i)
			if other, found := steered[key]; found {
				l.shared, isLeaving = append(l.shared, key.Object), isLeaving || other.Leaving
				continue
			}
			// A target group is repointed only while idle, so its traffic has to take the same way as the rest.
			route.Leaving, l.own = !l.routing.TargetGroups, append(l.own, key.Object)
		}
		l.routing.Routes, l.indexes = append(l.routing.Routes, route), append(l.indexes, i)
	}
	if l.own == nil {
		return nil, isLeaving
	}
	for key := range steered {
		l.beside = l.beside || key.router == former.Key && slices.Contains(slices.Concat(l.own, l.shared), key.Object)
	}
	noteSteered(steered, former.Key, routes)
	return l, true
}

func (r *Routing) hasLane(ids []traffic.LaneID, role traffic.Role) bool {
	return slices.ContainsFunc(r.Picture.Lanes.Lanes(), func(lane traffic.Lane) bool {
		return lane.Role == role && !lane.Missing && slices.Contains(ids, lane.ID)
	})
}

// leaving is the part of a former router that the spec's routers do not steer.
type leaving struct {
	traffic.Router
	routing traffic.Routing
	// indexes says which of the whole router's routes each of routing.Routes is.
	indexes []int
	// own are the objects of the leaving routes, and shared those of the others.
	own, shared []patch.Ref
	// beside says that another router steers some of those objects, and so looks
	// after their managed routes.
	beside bool
}

// Routing implements [traffic.Router].
func (l *leaving) Routing() traffic.Routing { return l.routing }

// CompareManaged implements [traffic.Router]. A former router is to have none.
func (l *leaving) CompareManaged([]traffic.ManagedRoute) (missing, surplus bool) {
	if l.beside {
		return false, false
	}
	return l.Router.CompareManaged(nil)
}

// Write implements [traffic.Router].
func (l *leaving) Write(split traffic.Split) []patch.Write {
	weights := make([][]int64, len(l.Router.Routing().Routes))
	for i, index := range l.indexes {
		weights[index] = split.Weights[i]
	}
	split.Weights, split.Managed, split.SetManaged = weights, nil, split.SetManaged && !l.beside
	return slices.DeleteFunc(l.Router.Write(split), func(w patch.Write) bool {
		return slices.Contains(l.shared, w.Target) && !slices.Contains(l.own, w.Target)
	})
}

// HasOtherSubsets reports whether two routings both have subsets, and not the same.
func (r *Routing) HasOtherSubsets(other *Routing) bool {
	return r.subsets.Rule != "" && other.subsets.Rule != "" && r.subsets != other.subsets
}
