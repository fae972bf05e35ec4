package gateway

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/traffic"
)

// grpcCall matches the paths that a GRPCRoute can test for.
var grpcCall = regexp.MustCompile(`^(?i)/(\.?[a-z_]\w*(\.[a-z_]\w*)*(/([a-z_]\w*)?)?)?$`)

// alternativesOf returns the requests that a managed route asks for. As with
// upstream's plugin, a header route needs all of its headers.
func alternativesOf(managed *traffic.ManagedRoute, grpc bool) (alternatives []match) {
	if !managed.Mirror {
		var all match
		for _, m := range managed.Matches {
			all.headers = append(all.headers, headersOf(m)...)
		}
		return []match{all}
	}
	for _, m := range managed.Matches {
		alternative, methods := match{path: pathOf(m.Path), headers: headersOf(m)}, methodsOf(m.Method)
		switch path := alternative.path; {
		case !grpc:
			for _, alternative.method = range methods {
				alternatives = append(alternatives, alternative)
			}
		case !slices.ContainsFunc(methods, test{exact, "POST"}.implies):
		case path == test{}, path.testType == regex,
			grpcCall.MatchString(path.value) && (path.testType == pathPrefix || strings.Count(strings.TrimSuffix(path.value, "/"), "/") == 2):
			alternatives = append(alternatives, alternative)
		}
	}
	return alternatives
}

func pathOf(m traffic.StringMatch) test {
	if m.Prefix != "" {
		return test{pathPrefix, m.Prefix}
	}
	return testOf(m)
}

// testOf spells a prefix as an expression, as only paths have prefixes.
func testOf(m traffic.StringMatch) test {
	switch {
	case m.Exact != "":
		return test{exact, m.Exact}
	case m != traffic.StringMatch{}:
		return test{regex, cmp.Or(m.Regex, regexp.QuoteMeta(m.Prefix)+".*")}
	}
	return test{}
}

func headersOf(m traffic.Match) (headers []field) {
	for _, name := range slices.Sorted(maps.Keys(m.Headers)) {
		headers = append(headers, field{name, cmp.Or(testOf(m.Headers[name]).anchored(), test{regex, ".*"})})
	}
	return headers
}

// methodsOf lists the methods that pass, as a match can name only one.
func methodsOf(m traffic.StringMatch) (methods []test) {
	wanted := testOf(m)
	if wanted == (test{}) {
		return []test{{}}
	}
	for name := range strings.FieldsSeq("GET HEAD POST PUT DELETE CONNECT OPTIONS TRACE PATCH") {
		if method := (test{exact, name}); method.implies(wanted) {
			methods = append(methods, method)
		}
	}
	return methods
}
