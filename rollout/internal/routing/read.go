package routing

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/owned/arms"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/subsets"
	"github.com/trafficshift/trafficshift/traffic"
)

// Routing is a Rollout's lanes and routers, as far as they could be read.
type Routing struct {
	// Picture has no revisions and no record.
	Picture traffic.Picture
	// Routes are those of Picture.Routers that the spec names, as their providers returned them.
	Routes   []router.Routes
	Problems []traffic.Problem
	// Former has those of the former lanes and routers that are still there.
	Former record.Steered

	arms         []router.ArmLane
	laneProblems int
	subsets      subsets.Names
}

// Pods says which pods the lanes are for.
type Pods struct {
	// Labels are those of the template.
	Labels      map[string]string
	Experiments []*arms.Experiment
	// BareArms turns off what arms inherit from their roles' lanes.
	BareArms bool
}

// Read reads the lanes and routers.
func Read(c *Config, objects *store.Store, pods Pods) (r Routing) {
	r.Picture.Switched = c.Switched
	unread := c.Problems
	if r.Problems = c.Problems; r.Problems == nil {
		unread = r.readNamed(c, objects, pods)
	}
	switch {
	case len(c.FormerServices)+len(c.FormerRouters) == 0:
	case r.Picture.Lanes == nil:
		r.Former = steered(c.FormerServices, c.FormerRouters)
	default:
		r.addFormer(c, objects, pods)
	}
	if r.readReleased(c, objects); len(unread) > 0 {
		r.Picture.Unread = unread[0].Error()
	}
	return r
}

// readNamed returns those of the problems that leave something unknown.
func (r *Routing) readNamed(c *Config, objects *store.Store, pods Pods) (unread []traffic.Problem) {
	var config subsets.Config
	if r.Picture.Lanes, config, r.Problems = readLanes(c, objects, pods); r.Picture.Lanes == nil {
		return r.Problems
	}
	r.subsets = config.Names()
	r.arms, r.laneProblems = armLanes(r.Picture.Lanes.Lanes(), config.Arms), len(r.Problems)
	// What the routers make of a wrong lane would only repeat its problem.
	if unread = r.readRoutes(c, objects); r.Problems == nil {
		r.Problems = unread
	} else if slices.ContainsFunc(r.Picture.Lanes.Lanes(), func(lane traffic.Lane) bool { return lane.Missing && !lane.Role.IsArm() }) {
		return r.Problems
	}
	return unread
}

// lanesConfig has no lanes yet.
func (c *Config) lanesConfig() subsets.Config {
	return subsets.Config{Owner: c.common.Owner, InstanceID: c.common.InstanceID, HashLabel: v1alpha1.HashLabel, FieldManager: c.common.FieldManager}
}

// readLanes returns the lanes even with problems, if an abort could use them.
func readLanes(c *Config, objects *store.Store, pods Pods) (traffic.Lanes, subsets.Config, []traffic.Problem) {
	owner, config := c.common.Owner, c.lanesConfig()
	config.PodLabels = pods.Labels
	var problems []traffic.Problem
	for _, lane := range c.Services {
		service := store.Get[*corev1.Service](objects, kinds.Service, owner.Namespace, lane.Name)
		if service == nil {
			problems = append(problems, c.common.Missing(lane.Field, kinds.Service.Named(owner.Namespace, lane.Name)))
		}
		config.Services = append(config.Services, subsets.Service{Object: service, Name: lane.Name, Role: lane.Role, Alternates: lane.Alternates})
	}
	config.Arms = armServices(c, pods)
	for i := range c.Routers {
		if provider, ok := c.Routers[i].Provider.(router.LaneProvider); ok {
			var found []traffic.Problem
			if config, found = provider.AddLanes(c.Routers[i].Spec, config, weightedArms(pods), objects); len(found) > 0 {
				return nil, config, append(problems, found...)
			}
		}
	}
	lanes, found := subsets.Read(config)
	// A lane that misses the template's pods may still reach others. Package
	// traffic tells which.
	if lanes == nil {
		config.PodLabels = nil
		lanes, _ = subsets.Read(config) // its problems are among those found
	}
	return lanes, config, append(problems, found...)
}

func (r *Routing) readRoutes(c *Config, objects *store.Store) (problems []traffic.Problem) {
	for i := range c.Routers {
		configured, lanes := &c.Routers[i], router.Lanes{Arms: r.arms}
		lanes.Stable.Service, lanes.Canary.Service = configured.services()
		routes, found := configured.Provider.Read(c.withFormer(configured), lanes, objects)
		if routes != nil {
			r.Routes, r.Picture.Routers = append(r.Routes, routes), append(r.Picture.Routers, routes)
		} else if len(found) == 0 {
			// Going on would take the Rollout for one without a router.
			found = []traffic.Problem{configured.Spec.Problem("", "has no route to steer", "add one that has both lanes")}
		}
		problems = append(problems, found...)
	}
	return problems
}

// StableHasAll reports whether no other lane has weight.
func (r *Routing) StableHasAll() bool {
	return !slices.ContainsFunc(r.Picture.Weights(math.MaxInt16), func(lane traffic.LaneWeight) bool { return lane.Role != traffic.Stable && lane.Weight > 0 })
}

// HasManagedRoute reports whether a header or mirror route is open. A release would
// remove it, so its router is kept until the rule has admitted closing it.
func (r *Routing) HasManagedRoute() bool {
	return slices.ContainsFunc(r.Picture.Routers, func(routes traffic.Router) bool {
		return slices.ContainsFunc(routes.Routing().Routes, func(route traffic.Route) bool { return route.Managed })
	})
}

// IsPinned reports whether some lane is known to be.
func (r *Routing) IsPinned() bool {
	return r.Picture.Lanes != nil && slices.ContainsFunc(r.Picture.Lanes.Lanes(), isPinned)
}

func isPinned(lane traffic.Lane) bool { return lane.Hash != "" }
