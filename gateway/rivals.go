package gateway

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/router"
)

// The controllers that rank matches in a way of their own, by how their names begin.
const (
	traefikController = "traefik.io/"
	istioController   = "istio.io/"
)

// rival is a match that competes for the requests of one of our routes.
type rival struct {
	match
	route *route
	index int
	rivalry
}

// rivalry is how another route stands to ours. It is zero if they share no request.
type rivalry struct {
	// winsTies and losesTies say who has a request that both match equally well.
	// Both hold if that differs from host to host.
	winsTies, losesTies bool
	// everywhere says that it is on all of our listeners, with all of our hostnames.
	everywhere bool
}

// rivalsOf returns the matches of the user's rules that share a listener and a
// host with a route, its own included.
func (r *steering) rivalsOf(rt *route) (rivals []rival) {
	for _, other := range slices.Concat(r.routes, r.others) {
		standing := rivalry{everywhere: true}
		if other != rt {
			standing = rt.rivalryWith(other, r.objects)
		}
		if standing != (rivalry{}) {
			rivals = append(rivals, other.asRivals(standing)...)
		}
	}
	return rivals
}

func (rt *route) asRivals(standing rivalry) (rivals []rival) {
	for index := range rt.rules {
		if !slices.Contains(rt.managed, index) {
			for _, m := range rt.matchesOf(rt.rule(index)) {
				rivals = append(rivals, rival{m, rt, index, standing})
			}
		}
	}
	return rivals
}

// rivalryWith counts a route with a narrower hostname too, if the gateway may be Traefik.
// By the specification that wins whatever the matches are, but there it only breaks a tie.
func (rt *route) rivalryWith(other *route, objects router.Objects) rivalry {
	if rt.kind != other.kind {
		return rivalry{}
	}
	ours, theirs := rt.hostnames(), other.hostnames()
	same := anyPair(ours, theirs, strings.EqualFold)
	narrower := anyPair(ours, theirs, isWiderHost) && (len(rt.servers(objects)) == 0 || rt.isServedBy(traefikController, objects))
	if !same && !narrower {
		return rivalry{}
	}
	listeners, others := rt.listeners(objects), other.listeners(objects)
	if !anyPair(listeners, others, parent.overlaps) && len(listeners)+len(others) > 0 {
		return rivalry{}
	}
	older := other.isOlderThan(rt)
	return rivalry{
		winsTies: narrower || older, losesTies: same && !older,
		everywhere: eachPaired(ours, theirs, strings.EqualFold) && eachPaired(listeners, others, parent.isWithin),
	}
}

func anyPair[T any](some, others []T, holds func(one, other T) bool) bool {
	return slices.ContainsFunc(some, func(one T) bool {
		return slices.ContainsFunc(others, func(other T) bool { return holds(one, other) })
	})
}

func eachPaired[T any](some, others []T, holds func(one, other T) bool) bool {
	return !slices.ContainsFunc(some, func(one T) bool { return !anyPair([]T{one}, others, holds) })
}

// hostnames has "*" for a route without any.
func (rt *route) hostnames() (names []string) {
	for _, name := range jsontree.List(rt.spec()["hostnames"]) {
		names = append(names, jsontree.Text(name))
	}
	if names == nil {
		return []string{"*"}
	}
	return names
}

func isWiderHost(host, other string) bool {
	suffix, wildcard := strings.CutPrefix(host, "*")
	return wildcard && host != other && strings.HasSuffix(other, suffix)
}

// listeners returns the parents, each with the port of its section if the Gateway tells that.
func (rt *route) listeners(objects router.Objects) []parent {
	parents := rt.parents()
	for i, p := range parents {
		for _, item := range jsontree.List(p.gateway(objects)["listeners"]) {
			if listener := jsontree.Object(item); p.port == 0 && jsontree.Text(listener["name"]) == p.section {
				parents[i].port = jsontree.Number(listener["port"])
			}
		}
	}
	return parents
}

func (p parent) isSameObject(other parent) bool {
	return p.kind == other.kind && p.namespace == other.namespace && p.name == other.name
}

// overlaps reports whether two parents may pick a listener in common.
func (p parent) overlaps(other parent) bool {
	return p.isSameObject(other) &&
		(p.section == other.section || p.section == "" || other.section == "") && (p.port == other.port || p.port == 0 || other.port == 0)
}

// isWithin reports whether other is known to pick every listener that p does.
func (p parent) isWithin(other parent) bool {
	return p.isSameObject(other) && (other.section == "" || other.section == p.section) && (other.port == 0 || other.port == p.port)
}

func (rt *route) isOlderThan(other *route) bool {
	return cmp.Or(rt.object.GetCreationTimestamp().Compare(other.object.GetCreationTimestamp().Time), cmp.Compare(rt.String(), other.String())) < 0
}

// shadowOf returns an earlier rule if such rules, which are not steered, take all the requests
// of the one at index. The most specific match wins, so only an equal one can shadow another,
// but for Istio's ranking of path expressions below all other paths.
func (rt *route) shadowOf(index int, objects router.Objects) (by int, shadowed bool) {
	if index == 0 || !hasMatches(rt.kind) {
		return 0, false
	}
	rivals := slices.DeleteFunc(rt.asRivals(rivalry{}), func(other rival) bool { return other.index >= index || rt.steers(other.index) })
	for _, m := range rt.matchesOf(rt.rule(index)) {
		ranked := m.path.testType != regex || rt.isServedBy(istioController, objects)
		i := slices.IndexFunc(rivals, func(other rival) bool {
			return (ranked || other.path == m.path) && other.compare(&m) >= 0 && other.covers(&m)
		})
		if i < 0 {
			return 0, false
		}
		by = max(by, rivals[i].index)
	}
	return by, true
}
