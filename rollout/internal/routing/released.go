package routing

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// A lane that has been let go is unpinned by another plan. Until every proxy has
// that, the revision which it selected must keep a pod.

// Watch adds some lanes that have been let go.
func (c *Config) Watch(released record.Steered, providers []router.Provider, objects router.Objects) {
	if released.Empty() {
		return
	}
	all := Config{common: c.common}
	if len(released.Subsets) > 0 {
		c.releasedSubsets, c.finders = append(c.releasedSubsets, released.Subsets...), findersAmong(providers)
	}
	all.addFormer(released, providers, objects)
	for _, service := range all.FormerServices {
		c.released = append(c.released, Config{common: c.common, Spec: Spec{Services: []router.Service{service}}})
	}
	for _, r := range all.FormerRouters {
		if r.OwnLanes {
			c.released = append(c.released, Config{common: c.common, Routers: []Router{r}})
		}
	}
}

// readReleased leaves out what is gone, has been put to another use, or is steered again.
func (r *Routing) readReleased(c *Config, objects *store.Store) {
	add := func(lane traffic.Lane) {
		if !r.steers(lane.ID, lane.Object) && !includes(r.Picture.Others, lane.ID, lane.Object) {
			r.Picture.Others = append(r.Picture.Others, lane)
		}
	}
	for i := range c.released {
		if lanes, _, problems := readLanes(&c.released[i], objects, Pods{}); lanes != nil && len(problems) == 0 {
			for _, lane := range lanes.Lanes() {
				add(lane)
			}
		}
	}
	for _, finder := range c.finders {
		for _, lane := range finder.FindLanes(c.common.Owner, objects) {
			if slices.Contains(c.releasedSubsets, record.Subset{Object: lane.Object, Name: lane.ID.Subset}) {
				add(lane)
			}
		}
	}
}

// Repoint returns [traffic.Picture.Repoint].
func (c *Config) Repoint(objects *store.Store) func(traffic.Lane, traffic.LaneMove) []patch.Write {
	config := c.lanesConfig()
	return func(lane traffic.Lane, move traffic.LaneMove) []patch.Write {
		object := objects.Get(lane.Object)
		if lane.ID.Subset != "" {
			object = mesh.Converted(object)
		}
		return subsets.Point(config, object, lane, move)
	}
}

func (r *Routing) steers(id traffic.LaneID, object patch.Ref) bool {
	return r.Picture.Lanes != nil && includes(r.Picture.Lanes.Lanes(), id, object)
}

// includes tells the subsets of two objects apart, though they have one name.
func includes(lanes []traffic.Lane, id traffic.LaneID, object patch.Ref) bool {
	return slices.ContainsFunc(lanes, func(lane traffic.Lane) bool { return lane.ID == id && (id.Subset == "" || IsSame(lane.Object, object)) })
}

func findersAmong(providers []router.Provider) (finders []router.LaneFinder) {
	for _, provider := range providers {
		if finder, ok := provider.(router.LaneFinder); ok {
			finders = append(finders, finder)
		}
	}
	return finders
}

// MarkedLaneNeeds returns the queries that [MarkedLanes] depends on.
func MarkedLaneNeeds(namespace string, providers []router.Provider) []patch.Query {
	queries := []patch.Query{store.Named(kinds.Service, namespace, "")}
	for _, finder := range findersAmong(providers) {
		queries = append(queries, finder.FindNeeds(namespace)...)
	}
	return queries
}

// MarkedLanes returns those that an owner has marked. Routes that are not known any
// more may still send requests to them.
func MarkedLanes(owner patch.Ref, providers []router.Provider, objects *store.Store) (marked record.Steered) {
	for _, service := range objects.List(kinds.Service.Named(owner.Namespace, "")) {
		if isMarkedBy(owner, service, providers) {
			marked.Services = append(marked.Services, record.Service{Name: service.GetName(), Role: traffic.Stable})
		}
	}
	for _, finder := range findersAmong(providers) {
		for _, lane := range finder.FindLanes(owner, objects) {
			if isPinned(lane) {
				marked.Subsets = append(marked.Subsets, record.Subset{Object: lane.Object, Name: lane.ID.Subset})
			}
		}
	}
	return marked
}

// Unsteered leaves out those of some lanes that are steered.
func (r *Routing) Unsteered(lanes record.Steered) record.Steered {
	lanes.Services = slices.DeleteFunc(slices.Clone(lanes.Services), func(s record.Service) bool { return r.steers(traffic.LaneID{Service: s.Name}, patch.Ref{}) })
	lanes.Subsets = slices.DeleteFunc(slices.Clone(lanes.Subsets), func(s record.Subset) bool { return r.steers(traffic.LaneID{Subset: s.Name}, s.Object) })
	return lanes
}

// AwaitsRelease reports whether a lane that has been let go is still pinned.
func (r *Routing) AwaitsRelease() bool {
	return slices.ContainsFunc(r.Picture.Others, isPinned)
}
