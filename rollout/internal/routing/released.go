package routing

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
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
	for i := range c.released {
		lanes, _, problems := readLanes(&c.released[i], objects, Pods{})
		if lanes == nil || len(problems) > 0 {
			continue
		}
		for _, lane := range lanes.Lanes() {
			isIt := func(other traffic.Lane) bool { return other.ID == lane.ID }
			if !slices.ContainsFunc(r.Picture.Others, isIt) && (r.Picture.Lanes == nil || !slices.ContainsFunc(r.Picture.Lanes.Lanes(), isIt)) {
				r.Picture.Others = append(r.Picture.Others, lane)
			}
		}
	}
}

// AwaitsRelease reports whether a lane that has been let go is still pinned.
func (r *Routing) AwaitsRelease() bool {
	return slices.ContainsFunc(r.Picture.Others, isPinned)
}
