package istio

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// picks matches a section's routes with the entries that ask for them.
type picks struct {
	protocol mesh.Protocol
	count    int
	// names maps the HTTP routes still to be found to their entries.
	names map[string]int
	// leaving are those of [VirtualService.Leaving] that are still to be found.
	leaving []string
	ports   []Port
	found   []bool
}

func (in *reader) ports() []Port {
	if in.at.protocol == mesh.TLS {
		return in.TLS
	}
	return in.TCP
}

func (in *reader) newPicks() picks {
	if in.at.protocol != mesh.HTTP {
		ports := in.ports()
		return picks{protocol: in.at.protocol, count: len(ports), ports: ports, found: make([]bool, len(ports))}
	}
	names := make(map[string]int, len(in.Routes))
	for i, name := range in.Routes {
		names[name] = i
	}
	leaving := slices.DeleteFunc(slices.Clone(in.Leaving), func(name string) bool { return len(in.Routes) == 0 || slices.Contains(in.Routes, name) })
	return picks{protocol: mesh.HTTP, count: len(in.Routes), names: names, leaving: leaving}
}

// take returns the entry that picks a route. A name picks its first route only.
func (p *picks) take(route *mesh.Route) (entry int, picked bool) {
	if p.protocol == mesh.HTTP {
		if entry, picked = p.names[route.Name]; picked {
			delete(p.names, route.Name)
		}
		return entry, picked
	}
	for i, port := range p.ports {
		if port.picks(route) {
			p.found[i], entry, picked = true, i, true
		}
	}
	return entry, picked
}

// leaves is take, for a route that is leaving.
func (p *picks) leaves(route *mesh.Route) bool {
	before := len(p.leaving)
	p.leaving = slices.DeleteFunc(p.leaving, func(name string) bool { return name == route.Name })
	return len(p.leaving) < before
}

func (p Port) picks(route *mesh.Route) bool {
	set := func(hosts []string) []string { return slices.Compact(slices.Sorted(slices.Values(hosts))) }
	if len(route.Ports) == 0 && p.Number != 0 || slices.ContainsFunc(route.Ports, func(n int64) bool { return n != p.Number }) {
		return false
	}
	return slices.Equal(set(p.SNIHosts), set(route.SNIHosts))
}

func (p *picks) field(entry int) string {
	if p.protocol == mesh.HTTP {
		return fmt.Sprintf(".routes[%d]", entry)
	}
	return fmt.Sprintf(".%sRoutes[%d]", p.protocol, entry)
}

func (in *reader) checkAllFound(p *picks) *traffic.Problem {
	if i := slices.Index(p.found, false); i >= 0 {
		return in.problem(p.field(i), fmt.Sprintf("has no %s route that matches exactly port %d and SNI hosts %q", p.protocol, p.ports[i].Number, p.ports[i].SNIHosts),
			"give the port and hosts of a route, or add the route")
	}
	if len(p.names) == 0 {
		return nil
	}
	i := slices.IndexFunc(in.Routes, func(name string) bool { _, missing := p.names[name]; return missing })
	names := make([]string, min(in.section.Len(), 20))
	for j := range names {
		in.section.Read(j, &in.route)
		names[j] = in.route.Name
	}
	return in.problem(p.field(i), fmt.Sprintf("has no HTTP route %q (it has %q)", in.Routes[i], names), "use one of those or add the route")
}

// pickOnlySplit steers the section's one route that has both lanes, if any.
func (in *reader) pickOnlySplit(start int) *traffic.Problem {
	only := -1
	for j := start; j < len(in.sites); j++ {
		route := &in.routing.Routes[j]
		if route.Managed || route.Weights[stable] == traffic.Unnamed || route.Weights[canary] == traffic.Unnamed {
			continue
		}
		if only >= 0 && in.at.protocol != mesh.HTTP {
			return nil
		}
		if only >= 0 {
			return in.problem(".routes", "has several HTTP routes that could be meant", "name the routes, and list those to steer")
		}
		only = j
	}
	if only < 0 {
		return nil
	}
	in.at, in.weights = in.sites[only], make([]int64, len(in.routing.Lanes))
	in.section.Read(in.at.index, &in.route)
	route, twice := in.weigh()
	problem := in.checkSteered(&route, twice)
	if problem == nil {
		in.routing.Routes[only].Kind = traffic.Steered
	}
	return problem
}
