package gateway

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/traffic"
)

// The most specific match wins, wherever it stands. So a narrowed copy of a rule
// can outrank other rules, and take requests that were never its original's.

// narrowed is a match, and the one in a rule of the user's that it was made from.
type narrowed struct {
	match
	from match
}

// obstacle is why some requests of a managed route cannot be picked.
type obstacle struct{ detail, fix string }

// narrowing works out the matches of one route's managed rules.
type narrowing struct {
	*steering
	rt     *route
	rivals []rival
	// shields has, for a rule of the user's, the requests that a copy would take
	// from it. A copy of that rule keeps them where they were.
	shields  map[int][]narrowed
	obstacle *obstacle
	// coveredBy is the last rival that had all the requests of a copy.
	coveredBy *rival
}

func (n *narrowing) refuse(detail, fix string) {
	n.obstacle = cmp.Or(n.obstacle, &obstacle{detail, fix})
}

// sourcesOf returns the matches of a rule of the user's, as they are.
func (rt *route) sourcesOf(index int) (sources []narrowed) {
	for _, m := range rt.matchesOf(rt.rule(index)) {
		sources = append(sources, narrowed{m, m})
	}
	return sources
}

// matchesFor returns the matches of a managed route's copy of a steered rule.
func (n *narrowing) matchesFor(managed *traffic.ManagedRoute, index int, wanted []traffic.ManagedRoute) []narrowed {
	sources := n.rt.sourcesOf(index)
	// A mirror's copy may outrank a header route, which then needs its tests too.
	for i, plain := 0, sources; i < len(wanted) && !managed.Mirror; i++ {
		if wanted[i].Mirror {
			sources = append(sources, n.narrow(plain, &wanted[i], index)...)
		}
	}
	matches := n.narrow(sources, managed, index)
	if !managed.Mirror {
		matches = n.aheadOfBuckets(matches, index)
	}
	return slices.DeleteFunc(matches, func(m narrowed) bool { return !n.wins(&m, managed, index) })
}

func (n *narrowing) narrow(sources []narrowed, managed *traffic.ManagedRoute, index int) (matches []narrowed) {
	alternatives := alternativesOf(managed, n.rt.kind == grpcRoute)
	for i := range sources {
		for j := range alternatives {
			switch both, result := sources[i].and(&alternatives[j]); {
			case result == disjoint:
			case result == unknown:
				n.refuse(fmt.Sprintf("spec.rules[%d] and route %q test the same path or header, one by a regex, and a match cannot require both", index, managed.Name),
					"use an exact match in one of them, or leave that test out")
			case both.path.testType == regex && both.path != sources[i].path:
				n.refuse(fmt.Sprintf("route %q tests the path by a regex, which has no fixed rank among the rules", managed.Name), "use an exact path or a prefix")
			case len(matches) > maxMatches:
				return matches // CheckUpdate counts them
			default:
				matches = addMatch(matches, narrowed{both, sources[i].from})
			}
		}
	}
	return matches
}

func addMatch(matches []narrowed, m narrowed) []narrowed {
	if slices.ContainsFunc(matches, func(have narrowed) bool { return have.compare(&m.match) == 0 && have.covers(&m.match) }) {
		return matches
	}
	return append(matches, m)
}

// wins reports whether some of the requests that a copy picks are now those of
// its original. It notes the others that it would take.
func (n *narrowing) wins(m *narrowed, managed *traffic.ManagedRoute, index int) bool {
	var robbed []rival
	for _, other := range n.rivals {
		first := other.winsTies || other.route == n.rt && other.index < index
		if order := other.compare(&m.from); order < 0 || order == 0 && !first || other.route == n.rt && other.index == index {
			continue
		}
		if other.everywhere && other.covers(&m.match) && (other.compare(&m.from) > 0 || !other.losesTies) {
			n.coveredBy = &other
			return false
		}
		// Our copies stand after the user's rules, and so lose a tie with them.
		if order := m.compare(&other.match); (order > 0 || order == 0 && other.losesTies) && !n.isCopiedFor(&other, managed) {
			robbed = append(robbed, other)
		}
	}
	for i := range robbed {
		n.shield(&robbed[i], m, managed)
	}
	return true
}

func (n *narrowing) isCopiedFor(other *rival, managed *traffic.ManagedRoute) bool {
	copied := other.route.opens(managed) || sticky.IsRouteName(managed.Name, n.spec.Owner)
	return copied && other.route.steers(other.index)
}

func (n *narrowing) shield(other *rival, m *narrowed, managed *traffic.ManagedRoute) {
	switch both, result := other.and(&m.match); {
	case result == disjoint:
	case result == joint && other.route == n.rt:
		n.shields[other.index] = addMatch(n.shields[other.index], narrowed{both, other.match})
	default:
		n.refuse(fmt.Sprintf("route %q would outrank spec.rules[%d] of %s, and take some of its requests", managed.Name, other.index, other.route),
			"change the step's match, give that rule a longer path, or give each route its own sectionName")
	}
}
