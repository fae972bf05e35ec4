package dataplane

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// gatewayRoute is an HTTPRoute, a GRPCRoute, a TCPRoute or a TLSRoute, with the
// server's defaults.
type gatewayRoute struct {
	ParentRefs []gatewayRef
	Hostnames  []string
	Rules      []gatewayRule

	*RouteTable `json:"-"`
	key         object.Key
	meta        *metav1.ObjectMeta
	matches     []compiledMatch
	// reporters are the controllers in its status.
	reporters []string
	err       error
}

type gatewayRef struct {
	Group, Kind, Namespace, Name, SectionName string
	Port                                      int
}

type gatewayRule struct {
	Name        string
	Matches     []gatewayMatch
	Filters     []gatewayFilter
	BackendRefs []struct {
		gatewayRef
		Weight  float64
		Filters []gatewayFilter
	}
	SessionPersistence json.RawMessage
}

type gatewayFilter struct {
	Type          string
	RequestMirror *struct {
		BackendRef gatewayRef
		Percent    *float64
		Fraction   *struct{ Numerator, Denominator float64 }
	}
	URLRewrite, RequestRedirect *struct{ Path struct{ Type string } }
}

// gatewayMatch has a Method that is a string for HTTP, and an object for gRPC.
type gatewayMatch struct {
	Path                 gatewayTest
	Method               json.RawMessage
	Headers, QueryParams []gatewayTest
}

type gatewayTest struct{ Type, Name, Value string }

func (t gatewayTest) asStringMatch() stringMatch {
	if t.Type != "RegularExpression" {
		return stringMatch{Exact: &t.Value}
	}
	pattern := &wholeRegexp{}
	_ = pattern.UnmarshalText([]byte(t.Value)) // a malformed one accepts nothing
	return stringMatch{Regex: pattern}
}

// compiledMatch is a match that is ready to be tried.
type compiledMatch struct {
	route *Route
	// path is zero for a prefix.
	path           stringMatch
	prefix, method string
	headers, query map[string]stringMatch
	// rank is compared in order, and the highest wins.
	rank []int
}

func (m *gatewayMatch) compile(route *Route) compiledMatch {
	c := compiledMatch{route: route, headers: map[string]stringMatch{}, query: map[string]stringMatch{}}
	var call struct{ Type, Service, Method string }
	switch path := m.Path; {
	case route.Router.Kind == object.GRPCRoute:
		_ = json.Unmarshal(m.Method, &call) // none accepts every call
		part := func(name string) string {
			if call.Type != "RegularExpression" {
				name = strings.ReplaceAll(name, ".", `\.`)
			}
			return "/(?:" + cmp.Or(name, "[^/]+") + ")"
		}
		if c.rank = []int{len(call.Service), len(call.Method)}; call.Service+call.Method != "" {
			c.path = gatewayTest{Type: "RegularExpression", Value: part(call.Service) + part(call.Method)}.asStringMatch()
		}
	case path.Type == "Exact":
		c.path, c.rank = path.asStringMatch(), []int{2, 0}
	case path.Type == "RegularExpression":
		c.path, c.rank = path.asStringMatch(), []int{0, 0}
	default:
		c.prefix, c.rank = strings.TrimSuffix(path.Value, "/"), []int{1, len(path.Value)}
	}
	_ = json.Unmarshal(m.Method, &c.method) // a gRPC call's is not a string
	for _, test := range slices.Backward(m.Headers) {
		c.headers[strings.ToLower(test.Name)] = test.asStringMatch()
	}
	for _, test := range slices.Backward(m.QueryParams) {
		c.query[test.Name] = test.asStringMatch()
	}
	c.rank = append(c.rank, min(1, len(c.method)), len(m.Headers), len(m.QueryParams))
	return c
}

func (c *compiledMatch) accepts(r *Request) bool {
	passes := func(tests map[string]stringMatch, lookup func(string) (string, bool)) bool {
		for name, test := range tests {
			if value, present := lookup(name); !present || !test.accepts(value, false) {
				return false
			}
		}
		return true
	}
	return c.path.accepts(r.path(), false) && strings.HasPrefix(r.path()+"/", c.prefix+"/") && (c.method == "" || c.method == r.method()) &&
		passes(c.headers, r.header) && passes(c.query, r.parameter)
}

func (c *compiledMatch) example(router object.Key) *Request {
	r := &Request{Router: router, Method: c.method, Path: c.prefix + c.path.example(), Headers: map[string]string{}}
	for name, test := range c.headers {
		r.Headers[name] = test.example()
	}
	if len(c.query) > 0 {
		query := url.Values{}
		for name, test := range c.query {
			query.Set(name, test.example())
		}
		r.Path = r.path() + "?" + query.Encode()
	}
	return r
}

func readGatewayRoute(o *object.Object) *gatewayRoute {
	g := &gatewayRoute{key: o.Key, meta: o.Meta}
	g.err = json.Unmarshal(o.Spec(), g)
	g.RouteTable = &RouteTable{hosts: g.Hostnames, source: string(o.Spec()), gateway: g}
	var status struct {
		Parents []struct{ ControllerName string }
	}
	_ = json.Unmarshal(o.Status(), &status) // most have none
	for _, parent := range status.Parents {
		g.reporters = append(g.reporters, parent.ControllerName)
	}
	for i := range g.Rules {
		route, matches := g.resolve(&g.Rules[i]), g.Rules[i].Matches
		if g.Routes = append(g.Routes, route); len(matches) == 0 {
			matches = []gatewayMatch{{}}
		}
		for j := range matches {
			compiled := matches[j].compile(route)
			g.matches, g.Probes = append(g.matches, compiled), append(g.Probes, compiled.example(o.Key))
		}
	}
	return g
}

func (g *gatewayRoute) resolve(rule *gatewayRule) *Route {
	route := &Route{Router: g.key, Protocol: HTTP, Name: rule.Name, Sticky: rule.SessionPersistence != nil, gateway: g}
	mirrors := func(filters []gatewayFilter, share float64) {
		for _, filter := range filters {
			if mirror := filter.RequestMirror; mirror != nil {
				percent := *cmp.Or(mirror.Percent, new(100.0))
				if f := mirror.Fraction; f != nil {
					percent = 100 * f.Numerator / cmp.Or(f.Denominator, 100)
				}
				route.Mirrors = append(route.Mirrors, Destination{g.laneOf(mirror.BackendRef), percent * share})
			}
			if filter.RequestRedirect != nil && len(rule.BackendRefs) == 0 {
				route.Destinations = []Destination{{Percent: 100}}
			}
		}
	}
	mirrors(rule.Filters, 1)
	total := 0.0
	for _, backend := range rule.BackendRefs {
		total += backend.Weight
	}
	// A backend at 0 gets nothing, even alone.
	for _, backend := range rule.BackendRefs {
		route.Destinations = append(route.Destinations, Destination{g.laneOf(backend.gatewayRef), 100 * backend.Weight / max(1, total)})
		mirrors(backend.Filters, backend.Weight/max(1, total))
	}
	return route
}

// laneOf gives the zero Lane for a backend that is no Service.
func (g *gatewayRoute) laneOf(ref gatewayRef) Lane {
	if ref.Group != "" && ref.Group != "core" || ref.Kind != "Service" {
		return Lane{}
	}
	return Lane{Namespace: cmp.Or(ref.Namespace, g.key.Namespace), Service: ref.Name}
}

// hasParent reports whether a route is on every listener of another's first parent.
func (g *gatewayRoute) hasParent(of *gatewayRoute) bool {
	return len(of.ParentRefs) > 0 && slices.ContainsFunc(g.ParentRefs, func(ref gatewayRef) bool {
		first := of.ParentRefs[0]
		return ref.Kind == first.Kind && ref.Name == first.Name && cmp.Or(ref.Namespace, g.key.Namespace) == cmp.Or(first.Namespace, of.key.Namespace) &&
			(ref.Port == 0 || ref.Port == first.Port) && (ref.SectionName == "" || ref.SectionName == first.SectionName)
	})
}

// hostRank is higher for a more specific hostname, and -1 if none accepts host.
func (g *gatewayRoute) hostRank(host string) int {
	rank := -min(1, len(g.Hostnames))
	for _, name := range g.Hostnames {
		if name == host {
			return 1 << 10
		}
		if globbed(host, name) {
			rank = max(rank, len(name))
		}
	}
	return rank
}

// throughGateway returns the rule that takes a request. It enters at the first
// parent of a route, where the most specific match of any route of that kind wins.
func (r Routing) throughGateway(entry *gatewayRoute, request *Request) *Route {
	host := request.Host
	if host == "" && len(entry.Hostnames) > 0 {
		host = globExample(entry.Hostnames[0])
	}
	var best *compiledMatch
	for i := range r {
		if r[i].ID.Kind != entry.key.Kind || r[i].Router == nil {
			continue
		}
		g := r[i].Router.gateway
		// A connection has no matches to compete by.
		if competes := g.key.Kind == object.HTTPRoute || g.key.Kind == object.GRPCRoute; g != entry && (!competes || !g.hasParent(entry)) || g.hostRank(host) < 0 {
			continue
		}
		for j := range g.matches {
			if m := &g.matches[j]; m.accepts(request) && (best == nil || m.outranks(best, host)) {
				best = m
			}
		}
	}
	if best == nil {
		return nil
	}
	return best.route
}

// outranks is false for a tie within one route, where the earlier rule wins.
func (c *compiledMatch) outranks(other *compiledMatch, host string) bool {
	a, b := c.route.gateway, other.route.gateway
	return cmp.Or(a.hostRank(host)-b.hostRank(host), slices.Compare(c.rank, other.rank),
		b.meta.CreationTimestamp.Compare(a.meta.CreationTimestamp.Time), cmp.Compare(b.key.Namespace, a.key.Namespace), cmp.Compare(b.key.Name, a.key.Name)) > 0
}
