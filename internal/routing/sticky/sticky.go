// Package sticky keeps each user on one version. It turns the weights of a route
// into buckets: sets of identifiers, told apart by their last two characters. A
// router writes a narrowed copy of the route for each, along with the weights.
//
// Buckets follow from the weights alone. So there is nothing to remember, and
// the rule need not know of them.
package sticky

import (
	"regexp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/routes"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const cookieHeader, nameSuffix = "cookie", ".sticky"

// RouteName returns the name of an owner's buckets. It is enough to claim a route.
func RouteName(owner patch.Ref) string { return owner.Name + "." + owner.Namespace + nameSuffix }

// IsRouteName reports whether a name is an owner's [RouteName].
func IsRouteName(name string, owner patch.Ref) bool {
	return strings.HasSuffix(name, nameSuffix) && name == RouteName(owner)
}

// Bucket is the users that one lane gets, less those of the buckets before it.
type Bucket struct {
	// Lane indexes the route's weights. It gets Weight, the sum of them all, so
	// that other destinations keep their shares.
	Lane   int
	Weight int64
	// Regex is for the whole value of Header.
	Header, Regex string
}

// Buckets returns those of a route's weights, in order of precedence. There are
// none without an identifier, or if one lane has everything.
//
// The canary has the lowest endings and the arms the highest, so that neither's weight
// moves the other's users. Stable comes last, and has everybody else with an identifier.
func Buckets(id router.Identifier, weights []int64) (buckets []Bucket) {
	if id == (router.Identifier{}) {
		return nil
	}
	var total, divided, ofArms int64
	for _, weight := range weights {
		total += max(0, weight)
	}
	for i := range weights {
		lane := (routes.Canary + i) % len(weights)
		weight := weights[lane]
		if weight <= 0 || weight == total {
			continue
		}
		var endings string
		switch divided += weight; {
		case divided == total:
			return append(buckets, Everybody(id, lane, total))
		case lane == routes.Canary:
			endings = lowest.endings(weight, total)
		default:
			ofArms += weight
			endings = highest.endings(ofArms, total)
		}
		if endings != "" {
			buckets = append(buckets, Bucket{lane, total, headerOf(id), regexOf(id, endings)})
		}
	}
	return buckets
}

// Most stands for the buckets of any step of an update, in checks. They are as many
// and as wide as those can be, and name no arm, which may not exist yet.
func Most(id router.Identifier, update router.Update) []Bucket {
	if id == (router.Identifier{}) {
		return nil
	}
	arms := 0
	for _, e := range update.Experiments {
		arms = max(arms, e.Arms)
	}
	return slices.Repeat([]Bucket{Everybody(id, routes.Stable, 1)}, 2+arms)
}

func headerOf(id router.Identifier) string {
	if id.Cookie != "" {
		return cookieHeader
	}
	return id.Header
}

// Everybody returns the bucket of all who have an identifier.
func Everybody(id router.Identifier, lane int, weight int64) Bucket {
	if id.Cookie != "" {
		return Bucket{lane, weight, cookieHeader, amongCookies(id.Cookie, `[^;]+`)}
	}
	return Bucket{lane, weight, id.Header, `^.+$`}
}

// regexOf looks past a closing quote and base64's padding, which would give every
// user the same ending. That is also why no ending follows a percent sign.
func regexOf(id router.Identifier, endings string) string {
	ending := `(?:` + endings + `)(?:[="]|%3[Dd])*`
	if id.Cookie != "" {
		return amongCookies(id.Cookie, `(?:[^;]*[^;%])?`+ending)
	}
	return `^(?:.*[^%])?` + ending + `$`
}

func amongCookies(name, value string) string {
	return `^(?:.*; *)?` + regexp.QuoteMeta(name) + `=` + value + `(?:;.*)?$`
}

// Strays returns what the rule must know of the routes that are buckets: each lane
// that they reach, though no steered route gives it weight, needs a pod.
// That takes somebody else's edit, such as a sync that reverts only the weights.
func Strays(buckets, others []traffic.Route) (strays []traffic.Route) {
	if len(buckets) == 0 {
		return nil
	}
	for lane := range buckets[0].Weights {
		reaches := func(route traffic.Route) bool { return route.Weights[lane] > 0 }
		weighs := func(route traffic.Route) bool { return route.Kind == traffic.Steered && reaches(route) }
		if slices.ContainsFunc(buckets, reaches) && !slices.ContainsFunc(others, weighs) {
			stray := traffic.Route{Kind: traffic.Mirrored, Managed: true, Stray: true, Weights: slices.Repeat([]int64{traffic.Unnamed}, len(buckets[0].Weights))}
			stray.Weights[lane] = 1
			strays = append(strays, stray)
		}
	}
	return strays
}
