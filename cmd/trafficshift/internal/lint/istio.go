package lint

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// sidecarHosts returns the hosts for which sidecars use a VirtualService, if all of them can see it.
func sidecarHosts(item inventory.Item) []string {
	binding := mesh.BindingOf(item.Object)
	if !slices.Contains(binding.Gateways, mesh.Sidecars) || jsontree.Object(item.Document.Object.Object["spec"])["exportTo"] != nil {
		return nil
	}
	return binding.Hosts
}

// rivalVirtualServices warns of one that sidecars may use in place of the
// Rollout's. Istio merges those of one host at gateways only.
func (s *subject) rivalVirtualServices() (problems []traffic.Problem) {
	for _, ref := range s.Named {
		if ref.Kind != mesh.VirtualService.Name() {
			continue
		}
		item, _ := s.Find(ref)
		for _, host := range sidecarHosts(item) {
			rivals := s.routes.forSidecars[host]
			if i := slices.IndexFunc(rivals, func(rival patch.Ref) bool { return !s.names(rival) }); i >= 0 {
				problems = append(problems, traffic.Problem{
					Object: ref, Field: "spec.hosts",
					Detail: fmt.Sprintf("%s has the host %s too, and sidecars use only one of the two, so the weights may move no request", rivals[i], host),
					Fix:    "put the routes of both in one VirtualService",
				})
			}
		}
	}
	return problems
}

// shadowedRoutes finds the steered HTTP routes of VirtualServices that no request
// reaches, as with /api/v2 after /api. The planner refuses only those after a catch-all.
func (s *subject) shadowedRoutes() (problems []traffic.Problem) {
	for _, ref := range s.Named {
		if ref.Kind != mesh.VirtualService.Name() {
			continue
		}
		item, _ := s.Find(ref)
		section, steered, earlier := mesh.Routes(item.Object, mesh.HTTP), s.steeredRoutes(ref), matchIndex{}
		names := map[string]bool{}
		for i := range section.Len() {
			route := section.Tree(i)
			name := jsontree.Text(route["name"])
			// A name picks its first route only.
			if !names[name] && steered(route) {
				if by, shadowed := earlier.shadows(route); shadowed {
					problems = append(problems, s.shadowed(ref, "spec.http", i, by))
				}
			}
			names[name] = name != ""
			if !s.isManaged(name) {
				earlier.add(i, route)
			}
		}
	}
	return problems
}

func (s *subject) shadowed(object patch.Ref, list string, index, by int) traffic.Problem {
	return traffic.Problem{
		Object: object, Field: fmt.Sprintf("%s[%d]", list, index),
		Detail: fmt.Sprintf("Rollout %s steers it, but %s[%d] comes first and matches the same requests, so no request reaches it", s.Rollout.Name, list, by),
		Fix:    "move it before that one, or narrow that one's match",
	}
}

// steeredRoutes returns the test for the routes of a VirtualService that the
// Rollout lists or, if it lists none, that have both its lanes.
func (s *subject) steeredRoutes(ref patch.Ref) func(route jsontree.Tree) bool {
	istio := s.Routing().Istio
	entries := istio.VirtualServices
	if istio.VirtualService != nil {
		entries = []v1alpha1.IstioVirtualService{*istio.VirtualService}
	}
	listed := map[string]bool{}
	for _, entry := range entries {
		if entry.Name == ref.Name || strings.HasPrefix(entry.Name, ref.Name+"."+ref.Namespace) {
			for _, name := range entry.Routes {
				listed[name] = true
			}
		}
	}
	return func(route jsontree.Tree) bool {
		if len(listed) > 0 {
			return listed[jsontree.Text(route["name"])]
		}
		lanes := 0
		for _, entry := range jsontree.List(route["route"]) {
			if s.isLane(jsontree.Object(jsontree.Object(entry)["destination"])) {
				lanes++
			}
		}
		return lanes > 1
	}
}

func (s *subject) isLane(destination jsontree.Tree) bool {
	service, subset := mesh.Service(jsontree.Text(destination["host"])), jsontree.Text(destination["subset"])
	if rule, ok := s.DestinationRule(); ok {
		spec := s.Routing().Istio.DestinationRule
		return service == mesh.Service(mesh.RuleOf(rule.Object).Host()) && (subset == spec.StableSubsetName || subset == spec.CanarySubsetName)
	}
	return slices.Contains(s.laneServices(), service)
}

// matchIndex has the entries of routes' matches, by the path that they begin with.
type matchIndex map[string][]matchEntry

type matchEntry struct {
	route int
	tests jsontree.Tree
}

func pathOf(tests jsontree.Tree) string {
	uri := jsontree.Object(tests["uri"])
	return strings.ToLower(jsontree.Text(uri["exact"]) + jsontree.Text(uri["prefix"]))
}

func (index matchIndex) add(i int, route jsontree.Tree) {
	for _, entry := range mesh.Matches(route) {
		tests := jsontree.Object(entry)
		index[pathOf(tests)] = append(index[pathOf(tests)], matchEntry{i, tests})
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
	path := pathOf(tests)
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
		var holds bool
		switch key {
		case "name", "statPrefix", "ignoreUriCase":
			holds = true
		case "uri":
			holds = mesh.CatchesAll(jsontree.Tree{key: test}) || implies(narrow[key], test) && (wide["ignoreUriCase"] == true || narrow["ignoreUriCase"] != true)
		case "method", "scheme", "authority":
			holds = implies(narrow[key], test)
		case "headers", "queryParams":
			holds = true
			for name, test := range jsontree.Object(test) {
				holds = holds && implies(jsontree.Object(narrow[key])[name], test)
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

// implies compares two tests of a string.
func implies(narrow, wide any) bool {
	prefix, ours := jsontree.Text(jsontree.Object(wide)["prefix"]), jsontree.Object(narrow)
	return prefix != "" && strings.HasPrefix(jsontree.Text(ours["exact"])+jsontree.Text(ours["prefix"]), prefix) || reflect.DeepEqual(narrow, wide)
}
