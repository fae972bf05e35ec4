package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// shadowedRules finds the steered rules of Gateway API's routes that no request
// reaches. The most specific match wins, so only an equal one can shadow another.
func (s *subject) shadowedRules() (problems []traffic.Problem) {
	if s.Routing().Plugins == nil {
		return nil
	}
	seen := map[patch.Ref]bool{}
	for _, service := range s.laneServices() {
		for _, b := range s.routes.backends[kinds.Service.Named(s.Rollout.Namespace, service)] {
			if (b.object.Kind == "HTTPRoute" || b.object.Kind == "GRPCRoute") && !seen[b.object] {
				seen[b.object], problems = true, append(problems, s.shadowedRulesOf(b.object)...)
			}
		}
	}
	return problems
}

func (s *subject) shadowedRulesOf(route patch.Ref) (problems []traffic.Problem) {
	item, _ := s.Find(route)
	first := map[string]int{}
	for i, value := range jsontree.List(jsontree.Object(item.Document.Object.Object["spec"])["rules"]) {
		rule := jsontree.Object(value)
		if s.isManaged(jsontree.Text(rule["name"])) {
			continue
		}
		matches := jsontree.List(rule["matches"])
		if len(matches) == 0 {
			matches = []any{nil}
		}
		by := 0
		for _, match := range matches {
			key := matchKey(jsontree.Object(match))
			if _, ok := first[key]; !ok {
				first[key] = i
			}
			by = max(by, first[key])
		}
		if by < i && s.hasBothLanes(rule) {
			problems = append(problems, s.shadowed(route, "spec.rules", i, by))
		}
	}
	return problems
}

func (s *subject) hasBothLanes(rule jsontree.Tree) bool {
	lanes := 0
	for _, backend := range jsontree.List(rule["backendRefs"]) {
		if slices.Contains(s.laneServices(), jsontree.Text(jsontree.Object(backend)["name"])) {
			lanes++
		}
	}
	return lanes > 1
}

// matchKey is the same for matches that are equal after the server's defaults.
func matchKey(match jsontree.Tree) string {
	path := jsontree.Object(match["path"])
	tests := []string{fmt.Sprintf("%q %q %v", cmp.Or(jsontree.Text(path["type"]), "PathPrefix"), cmp.Or(jsontree.Text(path["value"]), "/"), match["method"])}
	for _, list := range [...]string{"headers", "queryParams"} {
		for _, item := range jsontree.List(match[list]) {
			test := jsontree.Object(item)
			tests = append(tests, fmt.Sprintf("%s %q %q %q", list, cmp.Or(jsontree.Text(test["type"]), "Exact"), test["name"], test["value"]))
		}
	}
	slices.Sort(tests)
	return strings.Join(tests, "\n")
}
