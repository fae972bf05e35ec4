package dataplane

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/sim/object"
)

// byHeader names the route that a canary Ingress's header test makes.
const byHeader = "canary-by-header"

// ingressFacts decide which canary Ingress, if any, splits an Ingress's requests.
type ingressFacts struct {
	class       string
	created     time.Time
	passthrough bool
}

func (f ingressFacts) sharesProxy(other ingressFacts) bool {
	return f.class == other.class || f.class == "" || other.class == ""
}

// canaryIngress is one that ingress-nginx merges into the backends that have its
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
	// What fails validation counts as unset.
	for name, allowed := range map[string]string{byHeader + "-value": " ", byHeader + "-pattern": `^$[](){}*+?|&=\`} {
		if strings.ContainsFunc(settings[name], func(r rune) bool {
			return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-._~/:"+allowed, r)
		}) {
			delete(settings, name)
		}
	}
	return settings
}

func readAnyIngress(o *object.Object) *RouteTable {
	router, settings := readIngress(o), nginxSettings(o)
	passthrough, _ := setting(o, "ssl-passthrough")
	router.ingress = ingressFacts{ingressClass(o), o.Meta.CreationTimestamp.Time, passthrough == "true"}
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
	return &RouteTable{Probes: probes, hosts: router.hosts, ingress: router.ingress, source: router.source + string(object.Marshal(settings)), canary: c}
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

// merge returns a route to stable as the canary makes it for a request.
func (c *canaryIngress) merge(route *Route, canary Lane, request *Request) *Route {
	stable := route.Destinations[0].Lane
	merged := *route
	merged.alb, merged.Needs = false, stable
	merged.Destinations = []Destination{{stable, 100 - c.percent()}, {canary, c.percent()}}
	if value, present := request.header(c.settings[byHeader]); present && c.headerTest().accepts(value, false) {
		merged.Name, merged.Sticky, merged.Destinations = byHeader, false, []Destination{{canary, 100}}
	}
	return &merged
}

// withCanary merges into a route of an Ingress the oldest canary of its backend.
func (r Routing) withCanary(route *Route, request *Request) *Route {
	own := r.Part(PartID{Key: route.Router}).Router.ingress
	if len(route.Destinations) != 1 || own.passthrough {
		return route
	}
	var oldest *RouteTable
	var path *Route
	for i := range r {
		router := r[i].Router
		if router == nil || router.canary == nil || r[i].ID.Namespace != route.Router.Namespace || !own.sharesProxy(router.ingress) ||
			oldest != nil && !router.ingress.created.Before(oldest.ingress.created) {
			continue
		}
		for _, candidate := range router.canary.paths {
			splits := func(other *Route, _ ingressFacts) bool {
				return other.path == candidate.path && other.backend == route.backend
			}
			if len(candidate.Destinations) == 1 && r.hasOrdinaryPath(route.Router.Namespace, own, splits) {
				oldest, path = router, candidate
			}
		}
	}
	// An older ordinary Ingress sets the canary's backend up with no split.
	if oldest == nil || r.hasOrdinaryPath(route.Router.Namespace, own, func(other *Route, of ingressFacts) bool {
		return other.backend == path.backend && !of.created.After(oldest.ingress.created)
	}) {
		return route
	}
	return oldest.canary.merge(route, path.Destinations[0].Lane, request)
}

// hasOrdinaryPath tries the paths of the Ingresses that are no canaries, at one proxy.
func (r Routing) hasOrdinaryPath(namespace string, proxy ingressFacts, holds func(*Route, ingressFacts) bool) bool {
	return slices.ContainsFunc(r, func(p Part) bool {
		return p.ID.Kind == object.Ingress && p.ID.Namespace == namespace && p.Router != nil && proxy.sharesProxy(p.Router.ingress) &&
			slices.ContainsFunc(p.Router.Routes, func(route *Route) bool { return holds(route, p.Router.ingress) })
	})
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
