// Package routing connects a Rollout to its routers, through package router.
// It is the part of the snapshot that reads lanes and routes.
package routing

import (
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// Spec is what a strategy says of its lanes and routers.
type Spec struct {
	// Field is the strategy's path in the Rollout.
	Field string
	// Services has ping before pong.
	Services []router.Service
	// Routers is nil if traffic follows pod counts, or is Switched.
	Routers *v1alpha1.TrafficRouting
	// StickyBy is [router.Spec.StickyBy].
	StickyBy router.Identifier
	// Switched is [traffic.Picture.Switched].
	Switched bool
}

// Config is a Spec with the providers of its routers.
type Config struct {
	Spec
	Routers []Router
	// FormerServices and FormerRouters have left the spec, and are still steered.
	FormerServices []router.Service
	FormerRouters  []Router
	// Problems are mistakes in the fields that name lanes and routers.
	Problems []traffic.Problem

	// released has one configuration for each Service or router that has been let go.
	released []Config
	// releasedSubsets have been let go, and have no router. Only finders can read them.
	releasedSubsets []record.Subset
	finders         []router.LaneFinder
	// common has what is the same in each router's spec.
	common router.Spec
}

// Router is one router as it is configured.
type Router struct {
	Provider router.Provider
	router.Description
	Spec router.Spec
	router.Setup
}

// Configure finds a provider for each router, and checks the configuration.
// common has the owner, and whatever else spec does not say.
func Configure(spec Spec, former record.Steered, common router.Spec, providers []router.Provider, objects router.Objects) Config {
	common.Services, common.StickyBy = spec.Services, spec.StickyBy
	c := Config{Spec: spec, common: common}
	if c.checkServices(); spec.Routers != nil {
		c.addRouters(providers, objects)
	}
	c.addFormer(former, providers, objects)
	return c
}

func (c *Config) addRouters(providers []router.Provider, objects router.Objects) {
	routing := c.Spec.Routers
	named, refusal := namedRouters(c.common.Owner, &c.Spec, providers)
	if refusal != nil {
		c.Problems = append(c.Problems, *refusal)
		return
	}
	for _, route := range routing.ManagedRoutes {
		c.common.ManagedRoutes = append(c.common.ManagedRoutes, route.Name)
	}
	if total := ptr.Deref(routing.MaxTrafficWeight, 100); total < 1 || total > limits.TotalWeight {
		c.add(".trafficRouting.maxTrafficWeight", fmt.Sprintf("%d is out of range", total), fmt.Sprintf("use 1 to %d", limits.TotalWeight))
	}
	for _, config := range named {
		c.addRouter(config, providerOf(config, providers), objects)
	}
}

func (c *Config) addRouter(config v1alpha1.RouterConfig, provider router.Provider, objects router.Objects) {
	r := Router{Provider: provider, Spec: c.common}
	r.Description, r.Spec.Config, r.Spec.Field = r.Provider.Describe(), config.Value, c.fieldOf(config)
	var problems []traffic.Problem
	r.Setup, problems = r.Provider.Configure(r.Spec, objects)
	if stable, canary := r.services(); !r.OwnLanes && (stable == "" || canary == "") {
		c.add("", "lacks stableService or canaryService, which the router "+r.Key+" needs here", "name both, or use pingPong or, if the router has them, subsets")
	}
	c.Routers, c.Problems = append(c.Routers, r), append(c.Problems, problems...)
}

func (c *Config) checkServices() {
	for i, service := range c.Services {
		if service.Name == "" || slices.ContainsFunc(c.Services[:i], func(other router.Service) bool { return other.Name == service.Name }) {
			c.Problems = append(c.Problems, traffic.Problem{
				Object: c.common.Owner, Field: service.Field,
				Detail: fmt.Sprintf("%q is empty, or has another role too", service.Name), Fix: "give each role a Service of its own",
			})
		}
	}
	if c.Spec.Routers == nil && c.Alternates() {
		c.add(".pingPong", "needs a router", "add trafficRouting, or remove this")
	}
}

func (c *Config) problem(field, detail, fix string) traffic.Problem {
	return traffic.Problem{Object: c.common.Owner, Field: c.Field + field, Detail: detail, Fix: fix}
}

func (c *Config) add(field, detail, fix string) {
	c.Problems = append(c.Problems, c.problem(field, detail, fix))
}

// services returns the Services that a router sends to.
func (r *Router) services() (stable, canary string) {
	if r.OwnLanes {
		return "", ""
	}
	spec := &r.Spec
	stable, canary = spec.Service(traffic.Stable, false), spec.Service(traffic.Canary, false)
	if alternating := spec.Service(traffic.Stable, true); alternating != "" && (r.PrefersPingPong || stable+canary == "") {
		return alternating, spec.Service(traffic.Canary, true)
	}
	return stable, canary
}

// Routed reports whether a router divides the traffic.
func (c *Config) Routed() bool { return c.Spec.Routers != nil }

// Alternates reports whether two Services take turns at being stable.
func (c *Config) Alternates() bool {
	return slices.ContainsFunc(c.Services, func(service router.Service) bool { return service.Alternates })
}

// PingPong returns [record.Ping] or [record.Pong] for the alternating Service with a role.
func (c *Config) PingPong(role traffic.Role) string {
	if i := slices.IndexFunc(c.Services, func(service router.Service) bool { return service.Alternates }); c.Services[i].Role == role {
		return record.Ping
	}
	return record.Pong
}

// Service is [router.Spec.Service].
func (c *Config) Service(role traffic.Role, alternates bool) string {
	return c.common.Service(role, alternates)
}

// SendsToServices reports whether some router's lanes are Services.
func (c *Config) SendsToServices() bool {
	return slices.ContainsFunc(c.Routers, func(r Router) bool { return !r.OwnLanes })
}

// Swapped returns the configuration once the alternating Services have
// exchanged their roles.
func (c Config) Swapped() Config {
	c.Services, c.Routers = slices.Clone(c.Services), slices.Clone(c.Routers)
	for i, service := range c.Services {
		switch {
		case !service.Alternates:
		case service.Role == traffic.Stable:
			c.Services[i].Role = traffic.Canary
		default:
			c.Services[i].Role = traffic.Stable
		}
	}
	c.common.Services = c.Services
	for i := range c.Routers {
		c.Routers[i].Spec.Services = c.Services
	}
	return c
}

// Needs returns the queries for the lanes and the routers, former ones included.
func (c *Config) Needs() (queries []patch.Query) {
	for _, service := range slices.Concat(c.Services, c.FormerServices) {
		if service.Name != "" {
			queries = append(queries, store.Named(kinds.Service, c.common.Owner.Namespace, service.Name))
		}
	}
	for _, r := range slices.Concat(c.Routers, c.FormerRouters) {
		queries = append(queries, r.Needs...)
	}
	for i := range c.released {
		queries = append(queries, c.released[i].Needs()...)
	}
	for _, subset := range c.releasedSubsets {
		queries = append(queries, patch.Query{Ref: subset.Object})
	}
	return queries
}
