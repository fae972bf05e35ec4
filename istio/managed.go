package istio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// steeredHTTP returns the sites of one VirtualService's steered HTTP routes.
func (r *VirtualServices) steeredHTTP(service int) (sites []site) {
	for j, at := range r.sites {
		if at.service == service && at.protocol == mesh.HTTP && r.routing.Routes[j].Kind == traffic.Steered {
			sites = append(sites, at)
		}
	}
	return sites
}

// copies returns the managed routes that belong just before a steered route,
// less what cannot be written.
func (r *VirtualServices) copies(at site, wanted []traffic.ManagedRoute) (copies []routeCopy) {
	var route mesh.Route
	s, section := &r.services[at.service], r.section(at)
	section.Read(at.index, &route)
	source := section.Tree(at.index)
	rewrite, _ := rewriteOf(source, s.roots) // if they differ, no entry needs it
	inheritsMirror := slices.ContainsFunc(s.roots, func(r root) bool { return r.route["mirror"] != nil })
	for _, managed := range wanted {
		if s.refusal(managed) != (obstacle{}) {
			continue
		}
		matches, _ := s.narrow(source, managed)
		// A route has one rewrite, and the first entry that matches decides.
		for len(matches) > 0 {
			n := 1
			for n < len(matches) && matches[n].rewrite == matches[0].rewrite {
				n++
			}
			copies, matches = append(copies, routeCopy{managed, source, rewrite, matches[:n], r.entryOf(at, &route, canary), inheritsMirror}), matches[n:]
		}
	}
	return copies
}

// narrow returns the entries of a managed route's copy of source, and why some
// are left out.
func (s *service) narrow(source jsontree.Tree, managed traffic.ManagedRoute) ([]narrowed, obstacle) {
	matches, found := narrow(source, s.roots, managed.Matches)
	matches = slices.DeleteFunc(matches, func(match narrowed) bool {
		overtakes := s.overtakes(match)
		found = cmp.Or(found, overtakes)
		return overtakes != obstacle{}
	})
	return matches, found
}

// CompareManaged implements [traffic.Router].
func (r *VirtualServices) CompareManaged(wanted []traffic.ManagedRoute) (missing, surplus bool) {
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
func (r *VirtualServices) countInPlace(at site, copies []routeCopy) (found int) {
	s, section := &r.services[at.service], r.section(at)
	for index := at.index - 1; index >= 0 && len(copies) > 0; index-- {
		tree := section.Tree(index)
		if _, ours := slices.BinarySearch(s.managed, index); !ours {
			if s.isAnothersRoute(jsontree.Text(tree["name"])) {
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
func (r *VirtualServices) writeManaged(p *edit.Patch, service int, wanted []traffic.ManagedRoute, canaryEntries map[site]int) (names []string) {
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
func (r *VirtualServices) Check(routes []traffic.ManagedRoute, field string) (problems []traffic.Problem) {
	anyHTTP := false
	for i := range r.services {
		s := &r.services[i]
		object, operations := mesh.VirtualService.Ref(s.Object), 0
		refuse := func(what string, found obstacle) []traffic.Problem {
			return append(problems, traffic.Problem{Object: r.config.Owner, Field: field, Detail: object.String() + ": " + what + " " + found.detail, Fix: found.fix})
		}
		for _, at := range r.steeredHTTP(i) {
			anyHTTP, operations = true, operations+4*len(r.routing.Lanes)
			for _, route := range routes {
				if found := s.refusal(route); found != (obstacle{}) {
					return refuse(fmt.Sprintf("route %q", route.Name), found)
				}
				matches, found := s.narrow(r.section(at).Tree(at.index), route)
				if found != (obstacle{}) {
					return refuse(fmt.Sprintf("spec.http[%d] and route %q", at.index, route.Name), found)
				}
				operations += operationsFor(matches)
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

// operationsFor returns how many operations the copies with some entries take, at most.
func operationsFor(matches []narrowed) (operations int) {
	operations = 8
	for i, match := range matches {
		if operations += max(4, 1+len(match.tests)); i > 0 && match.rewrite != matches[i-1].rewrite {
			operations += 8
		}
		if match.rewrite != "" {
			operations++
		}
	}
	return operations
}
