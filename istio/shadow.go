package istio

import (
	"reflect"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/traffic"
)

// checkShadows refuses a steered HTTP route whose requests earlier routes take, as
// with /api/v2 after /api. Behind another steered route they still follow the weights,
// so that is looked for only as an update starts.
func (r *VirtualServices) checkShadows(service int, starts bool) *traffic.Problem {
	s := &r.services[service]
	section, earlier, next := mesh.Routes(s.Object, mesh.HTTP), matchIndex{}, 0
	for j, at := range r.sites {
		if at.service != service || at.protocol != mesh.HTTP || !isPicked(r.routing.Routes[j]) {
			continue
		}
		for ; next < at.index; next++ {
			if _, managed := slices.BinarySearch(s.managed, next); !managed {
				earlier.add(next, section.Tree(next))
			}
		}
		if len(earlier) > 0 {
			if by, shadowed := earlier.shadows(section.Tree(at.index)); shadowed {
				return new(routes.Shadowed(r.config.Owner, mesh.VirtualService.Ref(s.Object), "spec.http", at.index, by))
			}
		}
		if !starts {
			next = at.index + 1
		}
	}
	return nil
}

// matchIndex has the entries of routes' matches, by the path that they begin with.
type matchIndex map[string][]matchEntry

type matchEntry struct {
	route int
	tests jsontree.Tree
}

func pathStart(tests jsontree.Tree) string {
	uri := testOf(tests["uri"])
	return strings.ToLower(uri.Exact + uri.Prefix)
}

// add leaves out a route with a delegate, which passes on what that does not match.
func (index matchIndex) add(i int, route jsontree.Tree) {
	if route["delegate"] != nil {
		return
	}
	for _, entry := range mesh.Matches(route) {
		tests := jsontree.Object(entry)
		index[pathStart(tests)] = append(index[pathStart(tests)], matchEntry{i, tests})
	}
}

// shadows reports whether the index takes all the requests of a route, and one of the routes that do.
func (index matchIndex) shadows(route jsontree.Tree) (by int, shadowed bool) {
	for _, entry := range mesh.Matches(route) {
		if by, shadowed = index.find(jsontree.Object(entry)); !shadowed {
			break
		}
	}
	return by, shadowed
}

func (index matchIndex) find(tests jsontree.Tree) (route int, found bool) {
	const longest = 256 // of the paths that are compared
	path := pathStart(tests)
	for n := range min(len(path), longest) + 1 {
		for _, earlier := range index[path[:n]] {
			if includes(earlier.tests, tests) {
				return earlier.route, true
			}
		}
	}
	return 0, false
}

// includes reports whether it is certain that every request that passes narrow passes wide.
func includes(wide, narrow jsontree.Tree) bool {
	for key, test := range wide {
		holds := true
		switch key {
		case "name", "statPrefix", "ignoreUriCase":
		case "uri":
			holds = mesh.CatchesAll(jsontree.Tree{key: test}) ||
				implies(testOf(narrow[key]), testOf(test), key) && (wide["ignoreUriCase"] == true || narrow["ignoreUriCase"] != true)
		case "method", "scheme", "authority":
			holds = implies(testOf(narrow[key]), testOf(test), key)
		case "headers", "queryParams":
			for name, test := range jsontree.Object(test) {
				ours, tested := jsontree.Object(narrow[key])[name]
				holds = holds && tested && (reflect.DeepEqual(ours, test) || testOf(test) != traffic.StringMatch{} && implies(testOf(ours), testOf(test), key))
			}
		default:
			holds = reflect.DeepEqual(narrow[key], test)
		}
		if !holds {
			return false
		}
	}
	return true
}
