package gateway

import (
	"cmp"
	"slices"
	"strings"

	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/sticky"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// A bucket has one header more than its original, and so ties with a header route.
// It stands after those, and leaves them their requests.

// division is how one steered rule divides its requests.
type division struct {
	index   int
	weights []int64
	buckets []sticky.Bucket
}

// divisions returns those of a route's steered rules after a split's weights, which may be nil.
func (r *steering) divisions(rt *route, split [][]int64) []division {
	divisions := make([]division, len(rt.steered))
	for i, rule := range rt.steered {
		weights := r.weightsAfter(rule, split)
		divisions[i] = division{index: rule.index, weights: weights}
		if hasMatches(rt.kind) {
			divisions[i].buckets = sticky.Buckets(r.spec.StickyBy, weights)
		}
	}
	if slices.ContainsFunc(divisions, func(d division) bool { return d.buckets != nil }) {
		// A rule without one could be outranked by another's.
		for i, d := range divisions {
			if lane := slices.Index(d.weights, slices.Max(d.weights)); d.buckets == nil && d.weights[lane] > 0 {
				divisions[i].buckets = []sticky.Bucket{sticky.Everybody(r.spec.StickyBy, lane, d.weights[lane])}
			}
		}
	}
	return divisions
}

// widestDivisions returns divisions that take as much room as any of an update's.
func (r *steering) widestDivisions(rt *route, update router.Update) []division {
	divisions := r.divisions(rt, nil)
	for i := range divisions {
		if hasMatches(rt.kind) {
			divisions[i].buckets = sticky.Most(r.spec.StickyBy, update)
		}
	}
	return divisions
}

// withBuckets returns some managed rules and the buckets of the steered ones, in order.
// With an obstacle there are no buckets, as a refused rule would hold up the weights too.
func (r *steering) withBuckets(rt *route, managed []ruleCopy, divisions []division) ([]ruleCopy, *obstacle) {
	if !slices.ContainsFunc(divisions, func(d division) bool { return d.buckets != nil }) {
		return managed, nil
	}
	n, name := &narrowing{steering: r, rt: rt, rivals: r.rivalsOf(rt), shields: map[int][]narrowed{}}, sticky.RouteName(r.spec.Owner)
	var own []ruleCopy
	for _, d := range divisions {
		own = append(own, n.divide(d, rt.rule(d.index), rt.sourcesOf(d.index))...)
	}
	kept := n.shieldCopies()
	rt.name(slices.Concat(own, kept), name, r.spec.ManagedRoutes)
	copies := inOrder(managed, kept, own)
	if found := cmp.Or(r.checkBuckets(rt), checkSpelling(&traffic.ManagedRoute{Name: name}), n.obstacle, rt.checkRoom(copies)); found != nil {
		return managed, found
	}
	return copies, nil
}

// checkBuckets refuses them at an ALB, whose controller would stop the whole Gateway.
func (r *steering) checkBuckets(rt *route) *obstacle {
	if !rt.isServedBy(awsController, r.objects) {
		return nil
	}
	return &obstacle{"the expressions for sticky users are longer than an AWS load balancer takes", "remove the annotation"}
}

// divide returns rule, which is a steered one or its mirror, with some matches
// narrowed to each bucket.
func (n *narrowing) divide(d division, rule jsontree.Tree, sources []narrowed) (copies []ruleCopy) {
	if d.buckets == nil {
		return nil
	}
	// The last has the users of all, so what it leaves to other rules, all do.
	last := n.asHeaderRoute(d.buckets[len(d.buckets)-1])
	sources = slices.DeleteFunc(slices.Clone(sources), func(source narrowed) bool {
		matches := n.narrow([]narrowed{source}, last, d.index)
		return matches == nil || !n.wins(&matches[0], last, d.index)
	})
	for _, bucket := range d.buckets {
		weights := n.unnamed()
		weights[bucket.Lane] = bucket.Weight
		only := jsontree.With(rule, jsontree.Tree{"backendRefs": n.backendsWith(n.rt, n.rt.rule(d.index), weights)})
		copies = append(copies, n.copiesOf(d.index, only, n.narrow(sources, n.asHeaderRoute(bucket), d.index))...)
	}
	return copies
}

func (r *steering) asHeaderRoute(bucket sticky.Bucket) *traffic.ManagedRoute {
	test := map[string]traffic.StringMatch{bucket.Header: {Regex: bucket.Regex}}
	return &traffic.ManagedRoute{Name: sticky.RouteName(r.spec.Owner), Matches: []traffic.Match{{Headers: test}}}
}

// aheadOfBuckets adds to a header route's matches what keeps the buckets from outranking
// them. That is needed only where the steered rule tests the step's headers already.
func (n *narrowing) aheadOfBuckets(matches []narrowed, index int) []narrowed {
	if n.spec.StickyBy == (router.Identifier{}) {
		return matches
	}
	weak := slices.DeleteFunc(slices.Clone(matches), func(m narrowed) bool { return len(m.headers) > len(m.from.headers) })
	for _, m := range n.narrow(weak, n.asHeaderRoute(sticky.Everybody(n.spec.StickyBy, canary, 1)), index) {
		matches = addMatch(matches, m)
	}
	return matches
}

// isBucket reports whether a rule was added for an owner's sticky users, other than for a mirror.
func (rt *route) isBucket(rule jsontree.Tree, owner patch.Ref) bool {
	name := jsontree.Text(rule["name"])
	if name == "" {
		return len(rt.added.Buckets) > 0 && slices.Contains(rt.added.Buckets, digest(rule))
	}
	return sticky.IsRouteName(strings.TrimSuffix(strings.TrimRight(name, "0123456789"), "-"), owner)
}

// besidesBuckets returns our other rules, as they are.
func (r *steering) besidesBuckets(rt *route) (copies []ruleCopy) {
	for _, index := range rt.managed {
		if rule := rt.rule(index); !rt.isBucket(rule, r.spec.Owner) {
			copies = append(copies, ruleCopy{rule, rt.placeOf(index)})
		}
	}
	return copies
}

// lacksBuckets reports whether some are missing. One that is out of date may have another
// share, so closing it is for the rule to admit: see [steering.CompareManaged].
func (r *steering) lacksBuckets(rt *route) bool {
	if r.spec.StickyBy == (router.Identifier{}) {
		return false
	}
	copies, _ := r.withBuckets(rt, r.besidesBuckets(rt), r.divisions(rt, nil)) // CheckUpdate reports what is left out
	missing, surplus := rt.compare(copies)
	return missing && !surplus
}
