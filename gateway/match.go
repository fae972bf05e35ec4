package gateway

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
)

// testType is the API's name for a way to compare.
type testType string

const (
	exact      testType = "Exact"
	pathPrefix testType = "PathPrefix"
	regex      testType = "RegularExpression"
)

// test picks some values. The zero test picks all.
type test struct {
	testType
	value string
}

// anchored returns a test whose expression must match all of a value. Envoy reads
// any expression so, but Traefik searches for it.
func (t test) anchored() test {
	switch {
	case t.testType != regex:
	case strings.Contains(t.value, "|"):
		t.value = "^(?:" + t.value + ")$"
	default:
		if t.value = "^" + strings.TrimPrefix(t.value, "^"); !strings.HasSuffix(t.value, "$") || strings.HasSuffix(t.value, `\$`) {
			t.value += "$"
		}
	}
	return t
}

// implies reports whether every value that passes t is known to pass other.
func (t test) implies(other test) bool {
	switch {
	case t == other, t == other.anchored(), other == test{}, other == test{pathPrefix, "/"}:
		return true
	case other.testType == pathPrefix && t.testType != regex:
		// A prefix goes by whole segments.
		return strings.HasPrefix(t.value+"/", strings.TrimSuffix(other.value, "/")+"/")
	case other.testType == regex && t.testType == exact:
		matched, err := regexp.MatchString("^(?:"+other.value+")$", t.value)
		return matched && err == nil
	}
	return false
}

// overlap says how two matches combine.
type overlap int

const (
	// joint means that one match picks the requests that both do.
	joint overlap = iota
	// unknown means that some requests may pass both, and no one match says which.
	unknown
	disjoint
)

func (t test) and(other test) (test, overlap) {
	switch {
	case t.implies(other):
		return t, joint
	case other.implies(t):
		return other, joint
	case t.testType != exact && other.testType != exact && (t.testType == regex || other.testType == regex):
		return t, unknown
	}
	return t, disjoint
}

// field tests a header or a query parameter.
type field struct {
	name string
	test
}

// match is one entry of a rule's matches. A gRPC call is a request for the
// path /SERVICE/METHOD.
type match struct {
	grpc           bool
	path, method   test
	headers, query []field
	// written is the entry that the match was read from, or made from.
	written jsontree.Tree
}

// matchesOf returns a rule's matches, with the server's defaults.
func (rt *route) matchesOf(rule jsontree.Tree) (matches []match) {
	entries := jsontree.List(rule["matches"])
	if len(entries) == 0 {
		entries = []any{nil}
	}
	for _, entry := range entries {
		matches = append(matches, readMatch(jsontree.Object(entry), rt.kind == grpcRoute))
	}
	return matches
}

func readMatch(written jsontree.Tree, grpc bool) match {
	m := match{grpc: grpc, written: written, headers: readFields(written["headers"]), query: readFields(written["queryParams"])}
	if grpc {
		m.path = readCall(jsontree.Object(written["method"]))
		return m
	}
	m.path = readTest(jsontree.Object(written["path"]), pathPrefix)
	m.path.value = cmp.Or(m.path.value, "/")
	if method := jsontree.Text(written["method"]); method != "" {
		m.method = test{exact, method}
	}
	return m
}

func readTest(written jsontree.Tree, fallback testType) test {
	return test{cmp.Or(testType(jsontree.Text(written["type"])), fallback), jsontree.Text(written["value"])}
}

func readFields(list any) (fields []field) {
	for _, item := range jsontree.List(list) {
		fields = append(fields, field{jsontree.Text(jsontree.Object(item)["name"]), readTest(jsontree.Object(item), exact)})
	}
	return fields
}

func readCall(written jsontree.Tree) test {
	service, method := jsontree.Text(written["service"]), jsontree.Text(written["method"])
	switch {
	case readTest(written, exact).testType == regex:
		return test{regex, "/(?:" + cmp.Or(service, ".*") + ")/(?:" + cmp.Or(method, ".*") + ")"}
	case method == "":
		return test{pathPrefix, "/" + service}
	case service == "":
		return test{regex, "/.*/" + regexp.QuoteMeta(method)}
	}
	return test{exact, "/" + service + "/" + method}
}

// tree returns the entry as the server stores it.
func (m *match) tree() jsontree.Tree {
	fields := jsontree.Tree{"headers": fieldsTree(m.headers), "queryParams": fieldsTree(m.query)}
	switch {
	case !m.grpc:
		if fields["path"] = (jsontree.Tree{"type": m.path.testType, "value": m.path.value}); m.method.value != "" {
			fields["method"] = m.method.value
		}
	case m.path != readCall(jsontree.Object(m.written["method"])):
		service, method, _ := strings.Cut(strings.TrimPrefix(m.path.value, "/"), "/")
		call := jsontree.Tree{"type": exact, "service": service}
		if fields["method"] = call; method != "" {
			call["method"] = method
		}
	}
	return jsontree.With(m.written, fields)
}

func fieldsTree(fields []field) any {
	if len(fields) == 0 {
		return nil
	}
	list := make([]any, len(fields))
	for i, f := range fields {
		list[i] = jsontree.Tree{"type": f.testType, "name": f.name, "value": f.value}
	}
	return list
}

// and returns the match for the requests that pass both, if it is [joint].
func (m *match) and(other *match) (match, overlap) {
	both, result := *m, joint
	narrow := func(t *test, by test) {
		narrowed, o := t.and(by)
		*t, result = narrowed, max(result, o)
	}
	narrowFields := func(fields, by []field, same func(a, b string) bool) []field {
		fields = slices.Clone(fields)
		for _, f := range by {
			if i := slices.IndexFunc(fields, func(have field) bool { return same(have.name, f.name) }); i >= 0 {
				narrow(&fields[i].test, f.test)
			} else {
				fields = append(fields, f)
			}
		}
		return fields
	}
	narrow(&both.path, other.path)
	narrow(&both.method, other.method)
	both.headers = narrowFields(m.headers, other.headers, strings.EqualFold)
	both.query = narrowFields(m.query, other.query, func(a, b string) bool { return a == b })
	return both, result
}

// covers reports whether m is known to pass every request that other does.
func (m *match) covers(other *match) bool {
	both, result := other.and(m)
	return result == joint && both.path == other.path && both.method == other.method &&
		slices.Equal(both.headers, other.headers) && slices.Equal(both.query, other.query)
}

// compare is positive if m takes the requests that both match, wherever the two
// stand, and 0 if their order decides.
func (m *match) compare(other *match) int { return slices.Compare(m.rank(), other.rank()) }

func (m *match) rank() []int {
	// Path expressions have no fixed rank. Istio puts them last.
	path := []int{slices.Index([]testType{regex, pathPrefix, exact}, m.path.testType), len(m.path.value)}
	if m.grpc {
		call := jsontree.Object(m.tree()["method"])
		path = []int{len(jsontree.Text(call["service"])), len(jsontree.Text(call["method"]))}
	}
	return append(path, min(1, len(m.method.value)), len(m.headers), len(m.query))
}
