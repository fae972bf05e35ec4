package istio

import (
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/traffic"
)

// A mirror route serves the real requests too, and rewrite.uri replaces the
// part of the path that was matched. So a narrower test needs another rewrite.

// pathTest is what an entry of a match asks of the path.
type pathTest struct {
	traffic.StringMatch
	ignoresCase bool
	// matched is the prefix that rewrite.uri replaces, unless that is the whole path.
	matched string
	// oneOfSeveral says that the test is a root's, which has others too.
	oneOfSeveral bool
}

func pathTestOf(entry jsontree.Tree) pathTest {
	path := pathTest{StringMatch: testOf(entry["uri"]), matched: "/"}
	if prefix, ok := jsontree.Object(entry["uri"])["prefix"]; ok {
		path.matched = jsontree.Text(prefix)
	}
	path.ignoresCase = entry["ignoreUriCase"] == true && path.Exact+path.Prefix != ""
	return path
}

func takesEveryPath(test traffic.StringMatch) bool {
	return implies(traffic.StringMatch{}, test, "uri")
}

// pathsOf returns the tests that an entry's requests have passed one of, as far
// as they bear on narrowing it by test. A delegate without one has its roots'.
func pathsOf(entry jsontree.Tree, roots []root, test traffic.StringMatch) (paths []pathTest) {
	if len(roots) == 0 || entry["uri"] != nil || takesEveryPath(test) {
		return []pathTest{pathTestOf(entry)}
	}
	for _, root := range roots {
		for _, entry := range mesh.Matches(root.route) {
			if path := pathTestOf(jsontree.Object(entry)); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	for i := range paths {
		paths[i].oneOfSeveral = len(paths) > 1
	}
	return paths
}

// spelledLike returns the test, with the spelling of another wherever it ignores
// case and the two have the same letters.
func (p pathTest) spelledLike(other traffic.StringMatch) traffic.StringMatch {
	have, theirs := p.Exact+p.Prefix, other.Exact+other.Prefix
	n := min(len(have), len(theirs))
	switch {
	case !p.ignoresCase || !strings.EqualFold(have[:n], theirs[:n]):
		return p.StringMatch
	case p.Exact != "":
		return traffic.StringMatch{Exact: theirs[:n] + have[n:]}
	}
	return traffic.StringMatch{Prefix: theirs[:n] + have[n:]}
}

// requirePath narrows the entry's path. A step's test heeds case, so the copy
// does too: it may miss a spelling, but takes no request that either would not.
func (n *narrowing) requirePath(have pathTest, test traffic.StringMatch, route jsontree.Tree, roots []root) {
	if takesEveryPath(test) {
		return
	}
	both, ok := n.both(have.spelledLike(test), test, "uri")
	if !ok {
		return
	}
	if both != have.StringMatch || have.oneOfSeveral || have.ignoresCase || n.source["uri"] != nil {
		n.tests["uri"], n.tests["ignoreUriCase"] = treeOf(both), nil
	}
	rewrite, agreed := rewriteOf(route, roots)
	switch uri, whole := jsontree.Text(rewrite["uri"]), have.Exact+have.Regex != ""; {
	case !agreed:
		n.obstacle = obstacle{"test different paths, and the routes that delegate here rewrite them differently", "give this route a rewrite of its own, or leave the path out"}
	case uri == "", whole && both.Prefix == "":
	case whole, both.Regex != "":
		n.obstacle = obstacle{
			"test the path, one by a regex, and no rewrite.uri would then rewrite requests as the route does",
			"use an exact path or the route's kind of test, leave the path out, or use uriRegexRewrite in the route",
		}
	case len(both.Exact+both.Prefix) > len(have.matched):
		n.rewrite = uri + (both.Exact + both.Prefix)[len(have.matched):]
	}
}

// rewriteOf returns a route's rewrite or else its roots', if they agree.
func rewriteOf(route jsontree.Tree, roots []root) (rewrite jsontree.Tree, agreed bool) {
	if rewrite = jsontree.Object(route["rewrite"]); rewrite != nil || len(roots) == 0 {
		return rewrite, true
	}
	rewrite = jsontree.Object(roots[0].route["rewrite"])
	return rewrite, !slices.ContainsFunc(roots, func(r root) bool {
		other := jsontree.Object(r.route["rewrite"])
		return jsontree.Text(other["uri"])+jsontree.Text(rewrite["uri"]) != "" && !edit.SameJSON(other, rewrite)
	})
}
