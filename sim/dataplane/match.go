package dataplane

import (
	"cmp"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/sim/object"
)

// istioMatch is one entry of a route's match list. All of it must hold.
type istioMatch struct {
	URI, Method, Authority, Scheme       stringMatch
	Headers, WithoutHeaders, QueryParams map[string]stringMatch
	IgnoreURICase                        bool
	Port                                 int
	SNIHosts, Gateways                   []string
	SourceNamespace                      string
	SourceLabels                         map[string]string
}

func (m *istioMatch) accepts(r *Request, protocol, gateway string) bool {
	switch {
	case len(m.Gateways) > 0 && !slices.Contains(m.Gateways, cmp.Or(r.origin.gateway, gateway)),
		m.SourceNamespace != "" && m.SourceNamespace != r.origin.namespace,
		!object.Selects(m.SourceLabels, r.origin.labels):
		return false
	case protocol == HTTP:
		return (m.Port == 0 || m.Port == cmp.Or(r.Port, 80)) && m.acceptsHTTP(r)
	}
	return (m.Port == 0 || r.Port == 0 || m.Port == r.Port) && (len(m.SNIHosts) == 0 || r.Host == "" || globbed(r.Host, m.SNIHosts...))
}

func (m *istioMatch) acceptsHTTP(r *Request) bool {
	if !m.URI.accepts(r.path(), m.IgnoreURICase) || !m.Method.accepts(r.method(), false) ||
		!m.Authority.accepts(r.Host, false) || !m.Scheme.accepts(cmp.Or(r.origin.scheme, HTTP), false) {
		return false
	}
	each := func(tests map[string]stringMatch, lookup func(string) (string, bool), want bool) bool {
		for name, test := range tests {
			if value, present := lookup(name); want != (present && test.accepts(value, false)) {
				return false
			}
		}
		return true
	}
	return each(m.Headers, r.header, true) && each(m.WithoutHeaders, r.header, false) && each(m.QueryParams, r.parameter, true)
}

// pathStart returns, in lower case, how every path that the match accepts begins.
func (m *istioMatch) pathStart(protocol string) string {
	if protocol != HTTP || m.URI.Regex != nil {
		return ""
	}
	return strings.ToLower(m.URI.example())
}

// example makes up a request that the match accepts.
func (m *istioMatch) example(router object.Key, protocol string) *Request {
	r := &Request{
		Router: router, Protocol: protocol, Port: m.Port, Host: m.Authority.example(), Method: m.Method.example(), Path: m.URI.example(),
		Headers: map[string]string{}, origin: origin{namespace: m.SourceNamespace, scheme: m.Scheme.example(), labels: m.SourceLabels},
	}
	if len(m.SNIHosts) > 0 {
		r.Host = globExample(m.SNIHosts[0])
	}
	if len(m.Gateways) > 0 {
		r.origin.gateway = m.Gateways[0]
	}
	for name, test := range m.Headers {
		r.Headers[name] = test.example()
	}
	if len(m.QueryParams) > 0 {
		query := url.Values{}
		for name, test := range m.QueryParams {
			query.Set(name, test.example())
		}
		r.Path = r.path() + "?" + query.Encode()
	}
	return r
}

// stringMatch accepts anything if no field is set.
type stringMatch struct {
	Exact  *string
	Prefix string
	Regex  *wholeRegexp
}

// wholeRegexp is a pattern that must match all of a value.
type wholeRegexp struct {
	*regexp.Regexp
	source string
}

func (w *wholeRegexp) UnmarshalText(pattern []byte) (err error) {
	if _, err := syntax.Parse(string(pattern), syntax.Perl); err != nil {
		return err
	}
	w.source = string(pattern)
	w.Regexp, err = regexp.Compile("^(?:" + string(pattern) + ")$")
	return err
}

func (s stringMatch) accepts(value string, ignoreCase bool) bool {
	want := s.Prefix
	switch {
	case s.Regex != nil:
		return s.Regex.Regexp != nil && s.Regex.MatchString(value)
	case s.Exact != nil:
		want = *s.Exact
	case len(value) > len(want):
		value = value[:len(want)]
	}
	return value == want || ignoreCase && strings.EqualFold(value, want)
}

func (s stringMatch) example() string {
	switch {
	case s.Regex != nil && s.Regex.Regexp != nil:
		tree, _ := syntax.Parse(s.Regex.String(), syntax.Perl) // it has been compiled
		return shortestMatch(tree)
	case s.Exact != nil:
		return *s.Exact
	}
	return s.Prefix
}

func shortestMatch(re *syntax.Regexp) string {
	var text strings.Builder
	parts, times := re.Sub, 1
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		// The ranges are sorted, and the last is the likeliest to be printable.
		if n := len(re.Rune); n > 0 {
			return string(max(re.Rune[n-2], min(re.Rune[n-1], 'z')))
		}
	case syntax.OpAlternate:
		parts = parts[:1]
	case syntax.OpStar, syntax.OpQuest, syntax.OpRepeat:
		times = re.Min
	default:
	}
	for _, part := range parts {
		text.WriteString(shortestMatch(part))
	}
	return strings.Repeat(text.String(), times)
}

// globbed reports whether a value matches any of the patterns, in which * is
// any text and ? any byte.
func globbed(value string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		p, v, star, resume := 0, 0, -1, 0
		for v < len(value) {
			switch {
			case p < len(pattern) && pattern[p] == '*':
				star, resume, p = p, v, p+1
			case p < len(pattern) && (pattern[p] == '?' || pattern[p] == value[v]):
				p, v = p+1, v+1
			case star >= 0:
				resume++
				p, v = star+1, resume
			default:
				return false
			}
		}
		return strings.Trim(pattern[p:], "*") == ""
	})
}

var globExample = strings.NewReplacer("*", "a", "?", "a").Replace
