package istio

import (
	"fmt"
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// steeredHTTP returns the sites of one VirtualService's steered HTTP routes.
func (r *Router) steeredHTTP(service int) (sites []site) {
	for j, at := range r.sites {
		if at.service == service && at.protocol == mesh.HTTP && r.routing.Routes[j].Kind == traffic.Steered {
			sites = append(sites, at)
		}
	}
	return sites
}

// copies returns the managed routes that belong just before a steered route.
func (r *Router) copies(at site, wanted []traffic.ManagedRoute) (copies []routeCopy) {
	var route mesh.Route
	section := r.section(at)
	section.Read(at.index, &route)
	source := section.Tree(at.index)
	for _, managed := range wanted {
		if matches, _ := narrow(source, managed.Matches); len(matches) > 0 {
			copies = append(copies, routeCopy{managed, source, matches, r.entryOf(&route, canary)})
		}
	}
	return copies
}

// CompareManaged implements [traffic.Router].
func (r *Router) CompareManaged(wanted []traffic.ManagedRoute) (missing, surplus bool) {
	for i := range r.services {
		s, inPlace := &r.services[i], 0
		if len(wanted) > 0 {
			for _, at := range r.steeredHTTP(i) {
				copies := r.copies(at, wanted)
				found := r.countInPlace(at, copies)
				inPlace, missing = inPlace+found, missing || found < len(copies)
			}
		}
		surplus = surplus || len(s.managed) > inPlace
	}
	return missing, surplus
}

// countInPlace counts the copies that stand, in order, just before a route.
func (r *Router) countInPlace(at site, copies []routeCopy) (found int) {
	s, section := &r.services[at.service], r.section(at)
	for index := at.index - 1; index >= 0 && len(copies) > 0; index-- {
		tree := section.Tree(index)
		if _, ours := slices.BinarySearch(s.managed, index); !ours {
			if s.isAnothersRoute(mesh.Text(tree["name"])) {
				continue
			}
			break
		}
		if i := slices.IndexFunc(copies, func(c routeCopy) bool { return c.Name == tree["name"] && edit.SameJSON(c.tree(), tree) }); i >= 0 {
			found, copies = found+1, copies[:i]
		}
	}
	return found
}

func (s *service) isAnothersRoute(name string) bool {
	for added := range maps.Values(s.additions) {
		if slices.Contains(added.Routes, name) {
			return true
		}
	}
	return false
}

// writeManaged replaces one VirtualService's managed routes, and returns the
// names that it then has.
func (r *Router) writeManaged(p *edit.Patch, service int, wanted []traffic.ManagedRoute, canaryEntries map[site]int) (names []string) {
	const http edit.Path = "/spec/http"
	managed := r.services[service].managed
	for _, index := range slices.Backward(managed) {
		p.Remove(http.Index(index))
	}
	for _, at := range slices.Backward(r.steeredHTTP(service)) {
		removedBefore, _ := slices.BinarySearch(managed, at.index)
		index := at.index - removedBefore
		for _, c := range r.copies(at, wanted) {
			// The copy takes the source's place, and pushes it on by one.
			p.Copy(http.Index(index), http.Index(index))
			c.write(p, http.Index(index), http.Index(index+1), canaryEntries[at])
			index++
			if !slices.Contains(names, c.Name) {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

// Check returns what would keep some managed routes from being opened
// together, as problems with field of the owner.
func (r *Router) Check(routes []traffic.ManagedRoute, field string) (problems []traffic.Problem) {
	anyHTTP := false
	for i := range r.services {
		object, operations := mesh.VirtualService.Ref(r.services[i].Object), 0
		for _, at := range r.steeredHTTP(i) {
			anyHTTP, operations = true, operations+4*len(r.routing.Lanes)
			for _, route := range routes {
				matches, conflict := narrow(r.section(at).Tree(at.index), route.Matches)
				if operations += 8 + 4*len(matches); conflict != "" {
					return append(problems, traffic.Problem{
						Object: r.config.Owner, Field: field,
						Detail: fmt.Sprintf("%s: spec.http[%d] and route %q both test %s, one by a regex, and Istio cannot require both", object, at.index, route.Name, conflict),
						Fix:    "use an exact match in one of them, or leave that test out",
					})
				}
			}
		}
		if operations > limits.Operations {
			problems = append(problems, traffic.Problem{
				Object: r.config.Owner, Field: field,
				Detail: fmt.Sprintf("%s: narrowing its routes takes up to %d operations, and a patch may have %d", object, operations, limits.Operations),
				Fix:    "steer fewer routes, or split the VirtualService with delegates",
			})
		}
	}
	if !anyHTTP {
		problems = append(problems, traffic.Problem{
			Object: r.config.Owner, Field: field, Detail: "no HTTP route is steered, so there is none to narrow", Fix: "steer an HTTP route, or remove the step",
		})
	}
	return problems
}
