package istio

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// narrowed is one entry of a route's match, with further tests.
type narrowed struct {
	index  int // in the route's match, or -1 if it has none
	source mesh.Tree
	tests  mesh.Tree // the fields that change
}

// narrow returns the match for the requests that take a route and also pass
// one of the alternatives. If a pair of tests cannot be written as one, that
// pair is left out and conflict says what they test.
func narrow(route mesh.Tree, alternatives []traffic.Match) (matches []narrowed, conflict string) {
	sources, first := mesh.List(route["match"]), 0
	if len(sources) == 0 {
		sources, first = []any{nil}, -1
	}
	for i, source := range sources {
		for _, alternative := range alternatives {
			n := narrowing{narrowed: narrowed{first + i, mesh.Object(source), mesh.Tree{}}}
			n.require(n.tests, n.source, "method", alternative.Method)
			n.require(n.tests, n.source, "uri", alternative.Path)
			n.requireHeaders(alternative.Headers)
			switch {
			case n.impossible:
			case n.conflict != "":
				conflict = n.conflict
			default:
				matches = append(matches, n.narrowed)
			}
		}
	}
	return matches, conflict
}

type narrowing struct {
	narrowed
	impossible bool
	conflict   string
}

func (n *narrowing) requireHeaders(tests map[string]traffic.StringMatch) {
	if len(tests) == 0 {
		return
	}
	headers := overlay(mesh.Object(n.source["headers"]), nil)
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		key := name
		for _, present := range slices.Sorted(maps.Keys(headers)) {
			if strings.EqualFold(present, name) {
				key = present
			}
		}
		n.require(headers, headers, key, tests[name])
	}
	n.tests["headers"] = headers
}

// require sets into[key] to the test that passes what both from[key] and test do.
func (n *narrowing) require(into, from mesh.Tree, key string, test traffic.StringMatch) {
	if test == (traffic.StringMatch{}) {
		return
	}
	tree := mesh.Object(from[key])
	have := traffic.StringMatch{Exact: mesh.Text(tree["exact"]), Prefix: mesh.Text(tree["prefix"]), Regex: mesh.Text(tree["regex"])}
	switch {
	case implies(test, have, key):
		into[key] = treeOf(test)
	case implies(have, test, key):
		into[key] = treeOf(have)
	case have.Exact == "" && test.Exact == "" && have.Regex+test.Regex != "":
		n.conflict = key
	default:
		n.impossible = true
	}
}

// implies reports whether every value that passes a is known to pass b.
func implies(a, b traffic.StringMatch, key string) bool {
	switch {
	case a == b, b == traffic.StringMatch{}, b.Regex == ".*", b.Prefix == "/" && key == "uri":
		return true
	case b.Prefix != "":
		return strings.HasPrefix(a.Exact+a.Prefix, b.Prefix)
	case b.Regex != "" && a.Exact != "":
		matched, err := regexp.MatchString("^(?:"+b.Regex+")$", a.Exact)
		return matched && err == nil
	}
	return false
}

func treeOf(test traffic.StringMatch) mesh.Tree {
	switch {
	case test.Exact != "":
		return mesh.Tree{"exact": test.Exact}
	case test.Prefix != "":
		return mesh.Tree{"prefix": test.Prefix}
	}
	return mesh.Tree{"regex": test.Regex}
}
