package dataplane

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/object"
)

// byHeader names the route that a canary Ingress's header test makes.
const byHeader = "canary-by-header"

// canaryIngress is one that ingress-nginx merges into the Ingress with the same
// hosts and paths. It has no routes of its own.
type canaryIngress struct {
	paths []*Route
	// settings are the annotations by name, whatever their prefix.
	settings map[string]string
}

func nginxSettings(o *object.Object) map[string]string {
	settings := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(o.Meta.Annotations)) {
		if _, name, _ := strings.Cut(key, "/"); strings.HasPrefix(name, "canary") || name == "affinity" {
			settings[name] = o.Meta.Annotations[key]
		}
	}
	return settings
}

func readAnyIngress(o *object.Object) *RouteTable {
	router, settings := readIngress(o), nginxSettings(o)
	if settings["canary"] != "true" {
		for _, route := range router.Routes {
			route.Sticky = route.Sticky || settings["affinity"] != ""
		}
		return router
	}
	c := &canaryIngress{paths: router.Routes, settings: settings}
	probes := router.Probes
	for _, probe := range probes {
		probe.beside = c
	}
	if header := settings[byHeader]; header != "" {
		for _, plain := range router.Probes {
			probe := *plain
			probe.Headers = map[string]string{header: c.headerTest().example()}
			probes = append(probes, &probe)
		}
	}
	return &RouteTable{Probes: probes, hosts: router.hosts, source: router.source + string(object.Marshal(settings)), canary: c}
}

func (c *canaryIngress) headerTest() stringMatch {
	value, pattern := c.settings[byHeader+"-value"], c.settings[byHeader+"-pattern"]
	if value != "" || pattern == "" {
		return stringMatch{Exact: new(cmp.Or(value, "always"))}
	}
	// It may match anywhere in the value.
	compiled, _ := regexp.Compile(pattern) // a malformed one accepts nothing
	return stringMatch{Regex: &wholeRegexp{Regexp: compiled}}
}

func (c *canaryIngress) percent() float64 {
	weight, _ := strconv.Atoi(c.settings["canary-weight"]) // a malformed number is 0
	total, _ := strconv.Atoi(c.settings["canary-weight-total"])
	return min(100, 100*float64(max(0, weight))/float64(max(100, total)))
}

// merge returns a route of the user's Ingress as the canary makes it for a
// request, or nil if the canary lacks its path.
func (c *canaryIngress) merge(route *Route, request *Request) *Route {
	i := slices.IndexFunc(c.paths, func(own *Route) bool { return own.path == route.path })
	if i < 0 || len(route.Destinations) != 1 || len(c.paths[i].Destinations) != 1 {
		return nil
	}
	stable, canary := route.Destinations[0].Lane, c.paths[i].Destinations[0].Lane
	merged := *route
	merged.alb, merged.Needs = false, stable
	merged.Destinations = []Destination{{stable, 100 - c.percent()}, {canary, c.percent()}}
	if value, present := request.header(c.settings[byHeader]); present && c.headerTest().accepts(value, false) {
		merged.Name, merged.Sticky, merged.Destinations = byHeader, false, []Destination{{canary, 100}}
	}
	return &merged
}

// withCanary merges into a route of an Ingress the first canary Ingress that has its path.
func (r Routing) withCanary(route *Route, request *Request) *Route {
	for i := range r {
		if router := r[i].Router; router != nil && router.canary != nil && r[i].ID.Namespace == route.Router.Namespace {
			if merged := router.canary.merge(route, request); merged != nil {
				return merged
			}
		}
	}
	return route
}

// besideCanary returns the route that takes a request for a canary Ingress's path.
func (r Routing) besideCanary(c *canaryIngress, request *Request) *Route {
	for i := range r {
		if router := r[i].Router; router != nil && router.canary == nil && r[i].ID.Kind == object.Ingress && r[i].ID.Namespace == request.Router.Namespace {
			redirected := *request
			redirected.Router, redirected.beside = r[i].ID.Key, nil
			if route := r.Route(&redirected); route != nil && slices.ContainsFunc(c.paths, func(own *Route) bool { return own.path == route.path }) {
				return route
			}
		}
	}
	return nil
}

// headerRoutes returns the routes that canary Ingresses' header tests add to an Ingress.
func (r Routing) headerRoutes(ingress object.Key) (routes []*Route) {
	for i := range r {
		if router := r[i].Router; router != nil && router.canary != nil {
			for _, probe := range router.Probes {
				if route := r.Route(probe); route != nil && route.Name == byHeader && route.Router == ingress {
					routes = append(routes, route)
				}
			}
		}
	}
	return routes
}

// nginxConfig is a Rollout's trafficRouting.nginx.
type nginxConfig struct {
	StableIngress   string
	StableIngresses []string
	// testsHeader says that the header test is the user's own.
	testsHeader bool
}

func readNginxConfig(routing *v1alpha1.TrafficRouting) (c nginxConfig) {
	if routing.Nginx != nil {
		_ = json.Unmarshal(routing.Nginx.Raw, &c) // what is malformed names no Ingress
		if c.testsHeader = strings.Contains(string(routing.Nginx.Raw), byHeader+`"`); c.StableIngress != "" {
			c.StableIngresses = []string{c.StableIngress}
		}
	}
	return c
}

func (a App) namesNginxIngress(key object.Key) bool {
	return key.Kind == object.Ingress && key.Namespace == a.Key.Namespace && slices.Contains(a.nginx.StableIngresses, key.Name)
}
