package nginx

import (
	"maps"
	"regexp"

	"github.com/trafficshift/trafficshift/traffic"
)

// headerTest returns the annotations for the wanted managed routes, or none if
// CheckUpdate refuses those.
func (in *ingresses) headerTest(p *pair, wanted []traffic.ManagedRoute) map[string]string {
	route := headerRouteOf(wanted)
	// The oldest canary Ingress speaks for all, so one that is leaving keeps the test until it is idle.
	if refusal, _ := in.checkHeaderRoutes(wanted); route == nil || refusal != "" || p.field == "" && in.routing.Routes[p.route].Weights[canary] == 0 {
		return nil
	}
	return in.annotationsOf(route)
}

func (in *ingresses) annotationsOf(route *traffic.ManagedRoute) map[string]string {
	test, pattern := map[string]string{routeAnnotation: route.Name}, ""
	for _, match := range route.Matches {
		for name, value := range match.Headers {
			if test[in.keys.header] = name; len(route.Matches) == 1 && value.Exact != "" {
				test[in.keys.value] = value.Exact
				return test
			}
			pattern += "|" + expressionOf(value)
		}
	}
	// The proxy searches for the pattern anywhere in the value.
	test[in.keys.pattern] = "^(?:" + pattern[min(1, len(pattern)):] + ")$"
	return test
}

// headerRouteOf leaves mirrors to another of the Rollout's routers.
func headerRouteOf(wanted []traffic.ManagedRoute) *traffic.ManagedRoute {
	for i := range wanted {
		if !wanted[i].Mirror {
			return &wanted[i]
		}
	}
	return nil
}

func expressionOf(value traffic.StringMatch) string {
	switch {
	case value.Exact != "":
		return regexp.QuoteMeta(value.Exact)
	case value.Regex != "":
		return value.Regex
	}
	return regexp.QuoteMeta(value.Prefix) + ".*"
}

func (in *ingresses) hasHeaderRoute(p *pair) bool {
	return p.ours != nil && p.ours.Annotations[routeAnnotation] != ""
}

func (in *ingresses) headerKeys() [4]string {
	return [...]string{routeAnnotation, in.keys.header, in.keys.value, in.keys.pattern}
}

// liveHeaderTest returns the annotations of the managed route that is open, if one is.
func (in *ingresses) liveHeaderTest(p *pair) map[string]string {
	if !in.hasHeaderRoute(p) {
		return nil
	}
	test := map[string]string{}
	for _, key := range in.headerKeys() {
		if value, ok := p.ours.Annotations[key]; ok {
			test[key] = value
		}
	}
	return test
}

// CompareManaged implements [traffic.Router].
func (in *ingresses) CompareManaged(wanted []traffic.ManagedRoute) (missing, surplus bool) {
	for i := range in.pairs {
		if have, want := in.liveHeaderTest(&in.pairs[i]), in.headerTest(&in.pairs[i], wanted); !maps.Equal(have, want) {
			missing, surplus = missing || want != nil, surplus || have != nil
		}
	}
	return missing, surplus
}
