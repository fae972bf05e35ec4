package dataplane

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/sim/object"
)

// identifier is the form of the annotation that says how users are told apart.
var identifier = regexp.MustCompile("^(?i)\\s*(header|cookie)\\s*:\\s*([-\\w!#$%&'*+.^`|~]{1,256})\\s*$")

// Users returns a request as each of 100 users sends it, whose identifiers end in 00
// to 99. There are none if the strategy names no identifier, or the request has it.
func (s *Strategy) Users(request *Request) []*Request {
	header, prefix := s.Identifier()
	if _, has := request.header(header); has || header == "" || request.Protocol == TCP || request.Protocol == TLS ||
		request.Router.Kind == object.TCPRoute || request.Router.Kind == object.TLSRoute {
		return nil
	}
	users := make([]*Request, 100)
	for i := range users {
		user := *request
		user.Headers = map[string]string{header: fmt.Sprintf("%su%02d", prefix, i)}
		maps.Copy(user.Headers, request.Headers)
		users[i] = &user
	}
	return users
}

// Identifier returns the header that identifies a user, or "", and what a client sends
// in it before the identifier itself.
func (s *Strategy) Identifier() (header, prefix string) {
	if s.StickyBy == nil {
		return "", ""
	}
	switch parts := identifier.FindStringSubmatch(*s.StickyBy); {
	case parts == nil:
	case strings.EqualFold(parts[1], "cookie"):
		return "cookie", "theme=00; " + parts[2] + "="
	case !strings.EqualFold(parts[2], "cookie"):
		return parts[2], ""
	}
	return "", ""
}

// CanIdentify is false if the strategy has a mistyped identifier, or no router to go by it.
func (s *Strategy) CanIdentify() bool {
	header, _ := s.Identifier()
	return s.StickyBy == nil || header != "" && s.Routed() && len(s.ALB().Ingresses)+len(s.nginx.StableIngresses) == 0
}

// IsBucket reports whether a route has the name of the Rollout's routes for sticky users.
func (a App) IsBucket(name string) bool {
	stem, number, found := strings.Cut(name, a.Key.Name+"."+a.Key.Namespace+".sticky")
	return found && stem == "" && strings.Trim(number, "-0123456789") == ""
}

// Divides reports whether a route is the Rollout's copy of a steered or a mirror route
// for some of its users.
func (a App) Divides(route *Route) bool {
	return route != nil && (a.IsBucket(route.Name) || len(route.Mirrors) > 0 && a.Manages(route) && a.lanesOf(route) < 2)
}

// Together follows the requests of some routes, which may be nil, and each have
// the same part of them. The outcome has no route.
func (v View) Together(routes []*Route) (all Outcome) {
	counts := map[*Route]float64{}
	for _, route := range routes {
		counts[route]++
	}
	add := func(sum, legs Legs, part float64) Legs {
		for _, leg := range legs {
			leg.Percent *= part
			if i := slices.IndexFunc(sum, func(other Leg) bool { return other.Lane == leg.Lane }); i >= 0 {
				sum[i].Percent += leg.Percent
			} else {
				sum = append(sum, leg)
			}
		}
		return sum
	}
	for _, route := range routes {
		if part := counts[route] / float64(len(routes)); part > 0 {
			one := v.Follow(route)
			all.Legs, all.Mirrors, counts[route] = add(all.Legs, one.Legs, part), add(all.Mirrors, one.Mirrors, part), 0
		}
	}
	return all
}
