package istio

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/traffic"
)

// reader reads one section of one VirtualService.
type reader struct {
	*VirtualServices
	*service
	at      site
	section mesh.Section
	route   mesh.Route
	weights []int64 // room for the routes' weights
	// hidden are the buckets, a mirror's included. They only repeat another route's weights.
	hidden []traffic.Route
	first  *traffic.Problem
}

// readRoutes adds every route of a VirtualService that reaches a lane, and
// marks those that are picked as steered. It returns the first problem.
func (r *VirtualServices) readRoutes(i int, pick bool) *traffic.Problem {
	in := reader{VirtualServices: r, service: &r.services[i], at: site{service: i}}
	start, routes := len(r.sites), 0
	for _, protocol := range [...]mesh.Protocol{mesh.HTTP, mesh.TLS, mesh.TCP} {
		in.at.protocol, in.section = protocol, mesh.Routes(in.Object, protocol)
		if routes += in.section.Len(); routes > limits.Routes {
			return in.problem("", fmt.Sprintf("has more than %d routes", limits.Routes), "split it with delegates")
		}
		problem := in.readSection(pick)
		in.first = cmp.Or(in.first, problem)
	}
	for _, stray := range sticky.Strays(in.hidden, r.routing.Routes[start:]) {
		r.routing.Routes, r.sites = append(r.routing.Routes, stray), append(r.sites, site{i, mesh.HTTP, in.managed[0]})
	}
	steered := 0
	for _, route := range r.routing.Routes[start:] {
		if isPicked(route) {
			steered++
		}
	}
	switch {
	case in.first != nil:
		return in.first
	case steered > limits.SteeredRoutes:
		return in.problem("", fmt.Sprintf("has %d routes to steer, and the limit is %d", steered, limits.SteeredRoutes), "split it with delegates")
	case steered == 0 && pick:
		return in.problem("", "has no route with both a "+r.describe(stable)+" and a "+r.describe(canary), "add both to a route, the canary with weight 0"+in.hostAdvice())
	}
	return nil
}

func (in *reader) readSection(pick bool) *traffic.Problem {
	n := in.section.Len()
	// As upstream does, HTTP route names are ignored where there is no HTTP.
	if n == 0 && (in.at.protocol == mesh.HTTP || len(in.ports()) == 0) {
		return nil
	}
	in.weights = make([]int64, n*len(in.routing.Lanes))
	in.routing.Routes, in.sites = slices.Grow(in.routing.Routes, n), slices.Grow(in.sites, n)
	start, picks := len(in.sites), in.newPicks()
	for in.at.index = range n {
		in.section.Read(in.at.index, &in.route)
		field, picked := picks.take(&in.route)
		route, twice := in.weigh()
		if picked {
			if problem := in.checkSteered(&route, twice); problem != nil {
				problem.Field += picks.field(field)
				in.first = cmp.Or(in.first, problem)
			} else {
				route.Kind = traffic.Steered
			}
		} else if picks.leaves(&in.route) && in.checkSteered(&route, twice) == nil {
			route.Kind, route.Leaving = traffic.Steered, true
		}
		in.add(route, !picked && in.hasManagedName())
	}
	if pick && picks.count == 0 {
		return in.pickOnlySplit(start)
	}
	return in.checkAllFound(&picks)
}

// weigh returns the current route's weights, and a lane that it names twice.
func (in *reader) weigh() (route traffic.Route, twice int) {
	lanes := len(in.routing.Lanes)
	route, twice = traffic.Route{Kind: traffic.Fixed, Weights: in.weights[:lanes:lanes]}, -1
	in.weights = in.weights[lanes:]
	for k := range route.Weights {
		route.Weights[k] = traffic.Unnamed
	}
	for i := range in.route.Destinations {
		d := &in.route.Destinations[i]
		if len(in.route.Destinations) == 1 {
			d.Weight = 1 // a lone destination gets everything, even at weight 0
		}
		switch k := in.laneOf(in.at.service, d); {
		case k >= 0 && route.Weights[k] != traffic.Unnamed:
			route.Weights[k] += d.Weight
			twice = k
		case k >= 0:
			route.Weights[k] = d.Weight
		case slices.Contains(in.config.Reserved, d.Subset):
			route.Reserved += d.Weight
		default:
			route.Foreign += d.Weight
		}
	}
	return route, twice
}

// add adds the current route and its mirrors, if they reach a lane.
func (in *reader) add(route traffic.Route, managedName bool) {
	if managedName && sticky.IsRouteName(in.route.Name, in.config.Owner) {
		in.managed, in.buckets, in.hidden = append(in.managed, in.at.index), append(in.buckets, in.at.index), append(in.hidden, route)
		return
	}
	start := len(in.sites)
	if managedName && route.Weights[canary] == traffic.Unnamed && in.mirrorsToCanary() {
		in.hidden = append(in.hidden, route)
	} else if slices.ContainsFunc(route.Weights, func(weight int64) bool { return weight != traffic.Unnamed }) {
		in.routing.Routes, in.sites = append(in.routing.Routes, route), append(in.sites, in.at)
	}
	for i := range in.route.Mirrors {
		if k := in.laneOf(in.at.service, &in.route.Mirrors[i]); k >= 0 {
			mirror := traffic.Route{Kind: traffic.Mirrored, Weights: slices.Repeat([]int64{traffic.Unnamed}, len(route.Weights))}
			mirror.Weights[k] = 1
			in.routing.Routes, in.sites = append(in.routing.Routes, mirror), append(in.sites, in.at)
		}
	}
	// Another rollout's route of the same name reaches none of our lanes.
	if len(in.sites) > start && managedName {
		in.managed = append(in.managed, in.at.index)
		for j := start; j < len(in.sites); j++ {
			in.routing.Routes[j].Managed = true
		}
	}
}

func (in *reader) mirrorsToCanary() bool {
	return slices.ContainsFunc(in.route.Mirrors, func(d mesh.Destination) bool { return in.laneOf(in.at.service, &d) == canary })
}

func (in *reader) hasManagedName() bool {
	name := in.route.Name
	return name != "" && (slices.Contains(in.config.ManagedRoutes, name) || slices.Contains(in.added.Routes, name) || sticky.IsRouteName(name, in.config.Owner))
}

func (in *reader) checkSteered(route *traffic.Route, twice int) *traffic.Problem {
	switch {
	case in.hasManagedName():
		return in.problem("", fmt.Sprintf("has route %q both as steered and as a managed route", in.route.Name), "give the managed route another name")
	case in.route.Delegate != "":
		return in.problem("", fmt.Sprintf("delegates %s to %q, which has the weights", in.routeName(), in.route.Delegate), "name that VirtualService instead")
	case twice >= 0:
		return in.problem("", fmt.Sprintf("has in %s a second %s", in.routeName(), in.describe(twice)), "keep one, or give each port its own route")
	}
	for _, k := range [...]int{stable, canary} {
		if route.Weights[k] == traffic.Unnamed {
			return in.problem("", fmt.Sprintf("has in %s no %s (it has %q)", in.routeName(), in.describe(k), destinationNames(&in.route)),
				"add that destination with weight 0, or correct the host or the subset"+in.hostAdvice())
		}
	}
	for i := range in.route.Destinations {
		if d := &in.route.Destinations[i]; mesh.Incomplete(d.Host, in.config.Owner.Namespace) && in.laneOf(in.at.service, d) >= 0 {
			in.incomplete = d.Host
		}
	}
	return nil
}

// hostAdvice ends a fix, for a VirtualService whose short hosts cannot be the lanes'.
func (in *reader) hostAdvice() string {
	if !in.elsewhere {
		return ""
	}
	if in.config.Stable.Subset != "" {
		return "; from another namespace the host is " + in.fullHost(in.host)
	}
	return "; from another namespace the hosts are " + in.fullHost(in.config.Stable.Service) + " and " + in.fullHost(in.config.Canary.Service)
}

func (in *reader) routeName() string {
	if in.route.Name != "" {
		return fmt.Sprintf("route %q", in.route.Name)
	}
	return fmt.Sprintf("spec.%s[%d]", in.at.protocol, in.at.index)
}

func destinationNames(route *mesh.Route) (names []string) {
	for _, d := range route.Destinations[:min(len(route.Destinations), 10)] {
		if d.Subset != "" {
			d.Host += " subset " + d.Subset
		}
		names = append(names, d.Host)
	}
	return names
}

func (r *VirtualServices) describe(lane int) string {
	id := r.routing.Lanes[lane]
	if id.Subset == "" {
		return fmt.Sprintf("destination with host %q", id.Service)
	}
	return fmt.Sprintf("destination with subset %q of %q, the DestinationRule's host", id.Subset, r.host)
}

func (in *reader) problem(field, detail, fix string) *traffic.Problem {
	return in.VirtualServices.problem(in.service, field, detail, fix)
}

func (r *VirtualServices) problem(s *service, field, detail, fix string) *traffic.Problem {
	return &traffic.Problem{Object: r.config.Owner, Field: s.Field + field, Detail: mesh.VirtualService.Ref(s.Object).String() + " " + detail, Fix: fix}
}
