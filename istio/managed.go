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
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// source is a steered HTTP route, with the buckets that it is to have.
type source struct {
	site
	buckets []sticky.Bucket
	leaving bool
	// lanes, in a write, are those of its destinations once the weights are written.
	lanes []int
}

// sources returns one VirtualService's steered HTTP routes, as they were read.
func (r *VirtualServices) sources(service int) (sources []source) {
	for j, at := range r.sites {
		if route := &r.routing.Routes[j]; at.service == service && at.protocol == mesh.HTTP && route.Kind == traffic.Steered {
			sources = append(sources, source{site: at, buckets: sticky.Buckets(r.config.StickyBy, route.Weights), leaving: route.Leaving})
		}
	}
	return sources
}

// copies returns the routes that belong just before a steered one, less what cannot
// be written, and the first reason for that. Its own buckets come last.
func (r *VirtualServices) copies(from source, wanted []traffic.ManagedRoute) (copies []routeCopy, first obstacle) {
	if from.leaving {
		wanted = nil
	}
	if len(wanted)+len(from.buckets) == 0 {
		return nil, first
	}
	var route mesh.Route
	s, section := &r.services[from.service], r.section(from.site)
	section.Read(from.index, &route)
	plain := routeCopy{source: section.Tree(from.index), lanes: r.lanesOf(from.site, &route)}
	plain.rewrite, _ = rewriteOf(plain.source, s.roots) // if they differ, no entry needs it
	plain.inheritsMirror = slices.ContainsFunc(s.roots, func(r root) bool { return r.route["mirror"] != nil })
	note := func(name string, found obstacle) {
		if first == (obstacle{}) && found != (obstacle{}) {
			first = obstacle{fmt.Sprintf("spec.http[%d] and route %q %s", from.index, name, found.detail), found.fix}
		}
	}
	divide := func(c routeCopy) {
		buckets, found := s.divide(c, from.buckets)
		copies = append(copies, buckets...)
		note(c.Name, found)
	}
	for _, managed := range wanted {
		if found := s.refusal(managed); found != (obstacle{}) {
			first = cmp.Or(first, obstacle{fmt.Sprintf("route %q %s", managed.Name, found.detail), found.fix})
			continue
		}
		matches, found := s.narrow(plain.source, managed)
		note(managed.Name, found)
		for _, run := range byRewrite(matches) {
			c := plain
			c.ManagedRoute, c.matches = managed, run
			if managed.Mirror { // it serves its requests too
				divide(c)
			}
			copies = append(copies, c)
		}
	}
	plain.Name = sticky.RouteName(r.config.Owner)
	plain.matches, _ = narrow(plain.source, s.roots, []traffic.Match{{}}) // it adds no test
	divide(plain)
	return copies, first
}

// byRewrite splits entries into runs that can share a route: that has one rewrite,
// and the first entry that matches decides.
func byRewrite(matches []narrowed) (runs [][]narrowed) {
	for i, match := range matches {
		if i == 0 || match.rewrite != matches[i-1].rewrite {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], match)
	}
	return runs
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
		if len(wanted)+len(s.managed) > 0 {
			for _, from := range r.sources(i) {
				copies, _ := r.copies(from, wanted) // CheckUpdate reports what is left out
				inPlace += r.countInPlace(from.site, copies)
				// To add a bucket moves no share, and is mere upkeep.
				copies = slices.DeleteFunc(copies, func(c routeCopy) bool { return sticky.IsRouteName(c.Name, r.config.Owner) })
				missing = missing || r.countInPlace(from.site, copies) < len(copies)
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

// replaceRoutes replaces some of our routes by the copies of some sources, and returns
// the names of the new ones.
func (r *VirtualServices) replaceRoutes(p *edit.Patch, old []int, sources []source, wanted []traffic.ManagedRoute) (names []string) {
	const http edit.Path = "/spec/http"
	for _, index := range slices.Backward(old) {
		p.Remove(http.Index(index))
	}
	for _, from := range slices.Backward(sources) {
		removedBefore, _ := slices.BinarySearch(old, from.index)
		index := from.index - removedBefore
		copies, _ := r.copies(from, wanted) // CheckUpdate reports what is left out
		for _, c := range copies {
			// The copy takes the source's place, and pushes it on by one.
			p.Copy(http.Index(index), http.Index(index))
			c.write(p, http.Index(index), http.Index(index+1), from.lanes)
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
func (r *VirtualServices) Check(routes []traffic.ManagedRoute, field string) []traffic.Problem {
	return r.checkCopies(routes, sticky.Most(r.config.StickyBy, router.Update{}), field)
}

func (r *VirtualServices) checkCopies(routes []traffic.ManagedRoute, buckets []sticky.Bucket, field string) (problems []traffic.Problem) {
	anyHTTP, unwritten := false, slices.Clone(routes)
	for i := range r.services {
		object, operations := mesh.VirtualService.Ref(r.services[i].Object), 0
		for _, from := range slices.DeleteFunc(r.sources(i), func(from source) bool { return from.leaving }) {
			anyHTTP, operations, from.buckets = true, operations+4*len(r.routing.Lanes), buckets
			copies, found := r.copies(from, routes)
			if found != (obstacle{}) {
				return append(problems, traffic.Problem{Object: r.config.Owner, Field: field, Detail: object.String() + ": " + found.detail, Fix: found.fix})
			}
			for _, c := range copies {
				operations += c.operations()
				unwritten = slices.DeleteFunc(unwritten, func(route traffic.ManagedRoute) bool { return route.Name == c.Name })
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
	// Its step would pass with no request.
	if anyHTTP && len(unwritten) > 0 {
		problems = append(problems, traffic.Problem{
			Object: r.config.Owner, Field: field, Fix: "change the step's match, or the routes",
			Detail: fmt.Sprintf("route %q would get none of the requests that it asks for: no steered route has any of them", unwritten[0].Name),
		})
	}
	if !anyHTTP {
		problems = append(problems, traffic.Problem{
			Object: r.config.Owner, Field: field, Detail: "no HTTP route is steered, so there is none to narrow", Fix: "steer an HTTP route, or remove this",
		})
	}
	return problems
}

// operations returns how many it takes to replace a copy, at most.
func (c routeCopy) operations() int {
	operations := 8
	if c.bucket != nil {
		operations += 2 + len(c.lanes)
	}
	for _, match := range c.matches {
		if operations += max(4, 1+len(match.tests)); match.rewrite != "" {
			operations++
		}
	}
	return operations
}
