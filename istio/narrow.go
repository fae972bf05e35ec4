package istio

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// narrowed is one entry of a route's match, with further tests.
type narrowed struct {
	index  int // in the route's match, or -1 if it has none
	source jsontree.Tree
	tests  jsontree.Tree // the fields that change
	// rewrite, if set, is the rewrite.uri that the entry needs in place of the route's.
	rewrite string
}

// obstacle is why a managed route cannot be written. The zero value is none.
type obstacle struct{ detail, fix string }

// narrow returns the match for the requests that take a route and also pass
// one of the alternatives. roots are the routes that delegate to it. An entry
// that cannot be written is left out, and the obstacle says why.
func narrow(route jsontree.Tree, roots []root, alternatives []traffic.Match) (matches []narrowed, found obstacle) {
	first := min(0, len(jsontree.List(route["match"]))-1)
	for i, source := range mesh.Matches(route) {
		for _, alternative := range alternatives {
			for _, path := range pathsOf(jsontree.Object(source), roots, alternative.Path) {
				n := narrowing{narrowed: narrowed{index: first + i, source: jsontree.Object(source), tests: jsontree.Tree{}}}
				n.require(n.tests, n.source, "method", alternative.Method)
				n.requirePath(path, alternative.Path, route, roots)
				n.requireHeaders(alternative.Headers)
				switch {
				case n.impossible:
				case n.obstacle != obstacle{}:
					found = n.obstacle
				case !slices.ContainsFunc(matches, n.repeats):
					matches = append(matches, n.narrowed)
				}
			}
		}
	}
	return matches, found
}

// repeats reports whether an earlier entry of the same source already takes the
// requests of one that has a rewrite of its own.
func (n *narrowed) repeats(earlier narrowed) bool {
	return n.rewrite != "" && n.rewrite == earlier.rewrite && n.index == earlier.index && edit.SameJSON(n.tests, earlier.tests)
}

type narrowing struct {
	narrowed
	obstacle
	impossible bool
}

func (n *narrowing) requireHeaders(tests map[string]traffic.StringMatch) {
	if len(tests) == 0 {
		return
	}
	headers := jsontree.With(jsontree.Object(n.source["headers"]), jsontree.Object(n.tests["headers"]))
	for _, name := range slices.Sorted(maps.Keys(tests)) {
		key := name
		for _, present := range slices.Sorted(maps.Keys(headers)) {
			// The name of a claim, unlike a header's, has a case.
			if strings.EqualFold(present, name) && !isClaim(name) {
				key = present
			}
		}
		n.require(headers, headers, key, tests[name])
	}
	n.tests["headers"] = headers
}

// require sets into[key] to the test that passes what both from[key] and test do.
func (n *narrowing) require(into, from jsontree.Tree, key string, test traffic.StringMatch) {
	if test == (traffic.StringMatch{}) {
		return
	}
	if both, ok := n.both(testOf(from[key]), test, key); ok {
		into[key] = treeOf(both)
	}
}

// both returns the test that passes what have and test do, or notes why there is none.
func (n *narrowing) both(have, test traffic.StringMatch, key string) (traffic.StringMatch, bool) {
	switch {
	case implies(test, have, key):
		return test, true
	case implies(have, test, key):
		return have, true
	case disjoint(have, test):
		n.impossible = true
	default:
		n.obstacle = obstacle{"both test " + key + ", one by a regex, and Istio cannot require both", "use an exact match in one of them, or leave that test out"}
	}
	return traffic.StringMatch{}, false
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

// disjoint reports whether it is known that no value passes both tests.
func disjoint(a, b traffic.StringMatch) bool {
	return !implies(a, b, "") && !implies(b, a, "") && (a.Exact+b.Exact != "" || a.Regex+b.Regex == "")
}

func testOf(value any) traffic.StringMatch {
	tree := jsontree.Object(value)
	return traffic.StringMatch{Exact: jsontree.Text(tree["exact"]), Prefix: jsontree.Text(tree["prefix"]), Regex: jsontree.Text(tree["regex"])}
}

func treeOf(test traffic.StringMatch) jsontree.Tree {
	switch {
	case test.Exact != "":
		return jsontree.Tree{"exact": test.Exact}
	case test.Prefix != "":
		return jsontree.Tree{"prefix": test.Prefix}
	}
	return jsontree.Tree{"regex": test.Regex}
}
