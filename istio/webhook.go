package istio

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/traffic"
)

// maxRegex is the length in bytes past which Istio's webhook refuses a regex.
const maxRegex = 1024

var claim = regexp.MustCompile(`^(?i:@request\.auth\.claims)(?:(?:\.[^.]+)+|(?:\[[^\[\]]+\])+)$`)

func isClaim(name string) bool { return strings.HasPrefix(name, "@") }

// refusal returns why Istio's webhook would refuse a managed route's tests.
func (s *service) refusal(route traffic.ManagedRoute) obstacle {
	for _, match := range route.Matches {
		longest := max(len(match.Method.Regex), len(match.Path.Regex))
		for _, name := range slices.Sorted(maps.Keys(match.Headers)) {
			if found := s.refusesHeader(name); found != (obstacle{}) {
				return found
			}
			longest = max(longest, len(match.Headers[name].Regex))
		}
		if longest > maxRegex {
			return obstacle{fmt.Sprintf("has a regex of %d bytes, and Istio takes %d", longest, maxRegex), "shorten it, or divide it between several matches"}
		}
	}
	return obstacle{}
}

func (s *service) refusesHeader(name string) obstacle {
	const pseudoHeaders = ":method :scheme :authority :path :status"
	switch {
	case routes.IsHeaderName(name), slices.Contains(strings.Fields(pseudoHeaders), name):
	case !claim.MatchString(name):
		return obstacle{
			fmt.Sprintf("tests %q, which Istio knows as no header, pseudo-header or JWT claim", name),
			"use a header's name, one of " + pseudoHeaders + ", or @request.auth.claims.NAME",
		}
	case slices.Contains(mesh.BindingOf(s.Object).Gateways, mesh.Sidecars):
		return obstacle{
			fmt.Sprintf("tests the JWT claim %q, which Istio allows only in a VirtualService that is for gateways alone", name),
			"list its gateways, without mesh, or test a header",
		}
	}
	return obstacle{}
}
