package gateway

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/traffic"
)

// ruleCopy is a managed rule.
type ruleCopy struct {
	rule jsontree.Tree
	// after is how many of the user's rules stand before it.
	after int
}

func (rt *route) opens(managed *traffic.ManagedRoute) bool {
	return hasMatches(rt.kind) && !rt.leaving && (managed.Mirror || rt.hasHeaderRoutes)
}

// copies returns the rules that a route is to have for some managed routes, in
// order. With an obstacle there are none, as a refused rule would hold up the
// weights too.
func (r *steering) copies(rt *route, wanted []traffic.ManagedRoute, divisions []division) ([]ruleCopy, *obstacle) {
	if len(wanted) == 0 {
		return nil, nil
	}
	n := &narrowing{steering: r, rt: rt, rivals: r.rivalsOf(rt)}
	var shields, copies, buckets []ruleCopy
	for i := range wanted {
		managed := &wanted[i]
		if !rt.opens(managed) {
			continue
		}
		if found := checkSpelling(managed); found != nil {
			return nil, found
		}
		n.shields = map[int][]narrowed{}
		var own, divided []ruleCopy
		for _, d := range divisions {
			rule, matches := r.toCanary(rt, rt.rule(d.index), managed, d.weights), n.matchesFor(managed, d.index, wanted)
			own = append(own, n.copiesOf(d.index, rule, matches)...)
			if managed.Mirror { // it serves its requests too
				divided = append(divided, n.divide(d, rule, matches)...)
			}
		}
		kept := n.shieldCopies()
		if managed.Mirror && len(own) > 0 {
			n.obstacle = cmp.Or(n.obstacle, rt.checkMirrors(r.objects))
		}
		rt.name(slices.Concat(own, kept, divided), managed.Name, r.spec.ManagedRoutes)
		shields, copies, buckets = append(shields, kept...), append(copies, own...), append(buckets, divided...)
	}
	copies = inOrder(shields, copies, buckets)
	if found := cmp.Or(n.obstacle, rt.checkRoom(copies)); found != nil {
		return nil, found
	}
	return copies, nil
}

// inOrder joins some lists, of which the earlier win a tie.
func inOrder(lists ...[]ruleCopy) []ruleCopy {
	copies := slices.Concat(lists...)
	slices.SortStableFunc(copies, func(a, b ruleCopy) int { return a.after - b.after })
	return copies
}

func (n *narrowing) shieldCopies() (copies []ruleCopy) {
	for _, index := range slices.Sorted(maps.Keys(n.shields)) {
		copies = append(copies, n.copiesOf(index, n.rt.rule(index), n.shields[index])...)
	}
	return copies
}

// toCanary returns a steered rule that sends its requests, or copies of them, to the canary.
func (r *steering) toCanary(rt *route, rule jsontree.Tree, managed *traffic.ManagedRoute, weights []int64) jsontree.Tree {
	backend := r.backendOf(rt, rule, canary)
	if !managed.Mirror {
		return jsontree.With(rule, jsontree.Tree{"backendRefs": []any{jsontree.With(backend, jsontree.Tree{"weight": 1})}})
	}
	mirror := jsontree.Tree{"type": "RequestMirror", "requestMirror": jsontree.Tree{
		"backendRef": jsontree.With(backend, jsontree.Tree{"group": "", "kind": "Service", "weight": nil, "filters": nil}), "percent": managed.Percent,
	}}
	return jsontree.With(rule, jsontree.Tree{"backendRefs": r.backendsWith(rt, rule, weights), "filters": append(slices.Clip(jsontree.List(rule["filters"])), mirror)})
}

// backendsWith returns the backends of a rule's copy that has other weights.
func (r *steering) backendsWith(rt *route, rule jsontree.Tree, weights []int64) (backends []any) {
	for _, weighted := range r.withWeights(rt, rule, weights) {
		if weighted != nil {
			backends = append(backends, weighted)
		}
	}
	return backends
}

// copiesOf is narrowedCopies, for a rule that may have to stay the only one of its name.
func (n *narrowing) copiesOf(index int, rule jsontree.Tree, matches []narrowed) []ruleCopy {
	if len(matches) > 0 {
		n.obstacle = cmp.Or(n.obstacle, n.rt.checkPolicies(index, n.objects))
	}
	return n.rt.narrowedCopies(index, rule, matches)
}

// withOwnSession returns a rule whose cookie the gateway names. A header's name
// stays, as clients send that.
func withOwnSession(rule jsontree.Tree) jsontree.Tree {
	session := jsontree.Object(rule["sessionPersistence"])
	if session == nil || session["type"] == "Header" {
		return rule
	}
	session = jsontree.With(session, jsontree.Tree{"sessionName": nil})
	if cookie := jsontree.Object(session["cookie"]); cookie != nil {
		session["cookie"] = jsontree.With(cookie, jsontree.Tree{"name": nil})
	}
	return jsontree.With(rule, jsontree.Tree{"sessionPersistence": session})
}

// narrowedCopies returns rule, which was made from the one at index, with other matches.
func (rt *route) narrowedCopies(index int, rule jsontree.Tree, matches []narrowed) (copies []ruleCopy) {
	rule = withOwnSession(rule)
	for i := range matches {
		m := &matches[i]
		next := ruleCopy{after: rt.usersRulesEnd()}
		// One that is no more specific than its original wins only from before it.
		if m.compare(&m.from) == 0 {
			next.after = rt.usersRulesBefore(index)
		}
		// A rule that replaces the matched prefix can have only one match.
		var replacesPrefix bool
		next.rule, replacesPrefix = withPrefixMoved(rule, m.from.path, m.path)
		j := slices.IndexFunc(copies, func(c ruleCopy) bool { return c.after == next.after })
		if j < 0 || replacesPrefix {
			next.rule["matches"] = nil
			j, copies = len(copies), append(copies, next)
		}
		copies[j].rule["matches"] = append(jsontree.List(copies[j].rule["matches"]), m.tree())
	}
	return copies
}

func (rt *route) usersRulesBefore(index int) int {
	ours, _ := slices.BinarySearch(rt.managed, index)
	return index - ours
}

// usersRulesEnd is usersRulesBefore for the place after the last that no Rollout has
// added. Two Rollouts would otherwise keep moving their rules behind each other's.
func (rt *route) usersRulesEnd() int {
	end := len(rt.rules)
	for end > 0 && (slices.Contains(rt.managed, end-1) || rt.isAdded(rt.rule(end-1))) {
		end--
	}
	return rt.usersRulesBefore(end)
}

// placeOf returns [ruleCopy.after] for one of our rules.
func (rt *route) placeOf(index int) int { return min(rt.usersRulesBefore(index), rt.usersRulesEnd()) }

// name names copies as upstream's plugin does, which GitOps settings rely on:
// NAME, NAME-1 and so on, less the names that are taken.
func (rt *route) name(copies []ruleCopy, name string, reserved []string) {
	taken := slices.DeleteFunc(slices.Clone(reserved), func(other string) bool { return other == name })
	for i := range rt.rules {
		if !slices.Contains(rt.managed, i) {
			taken = append(taken, jsontree.Text(rt.rule(i)["name"]))
		}
	}
	next, number := name, 0
	for _, c := range copies {
		for ; slices.Contains(taken, next); next = name + "-" + strconv.Itoa(number) {
			number++
		}
		c.rule["name"], taken = next, append(taken, next)
	}
}

// CompareManaged implements [traffic.Router].
func (r *steering) CompareManaged(wanted []traffic.ManagedRoute) (missing, surplus bool) {
	for _, rt := range r.routes {
		if len(wanted)+len(rt.managed) == 0 {
			continue
		}
		// CheckUpdate reports what is left out. To add a bucket moves no share, and is mere upkeep.
		divisions := r.divisions(rt, nil)
		copies, _ := r.copies(rt, wanted, divisions)
		lacks, _ := rt.compare(copies)
		copies, _ = r.withBuckets(rt, copies, divisions)
		_, hasMore := rt.compare(copies)
		missing, surplus = missing || lacks, surplus || hasMore
	}
	return missing, surplus
}

func (rt *route) compare(copies []ruleCopy) (missing, surplus bool) {
	inPlace, rest := 0, copies
	for _, index := range rt.managed {
		if i := slices.IndexFunc(rest, func(c ruleCopy) bool { return c.after == rt.placeOf(index) && c.isStoredAs(rt.rule(index)) }); i >= 0 {
			inPlace, rest = inPlace+1, rest[i+1:]
		}
	}
	return inPlace < len(copies), inPlace < len(rt.managed)
}

// isStoredAs allows for what older CRDs prune, or the rule would be written for ever.
func (c ruleCopy) isStoredAs(stored jsontree.Tree) bool {
	rule := c.rule
	if stored["name"] == nil {
		rule = jsontree.With(rule, jsontree.Tree{"name": nil})
	}
	if filters := slices.Clone(jsontree.List(rule["filters"])); lacksPercent(stored) && len(filters) > 0 {
		last := &filters[len(filters)-1]
		*last = jsontree.With(jsontree.Object(*last), jsontree.Tree{"requestMirror": jsontree.With(mirrorOf(*last), jsontree.Tree{"percent": nil})})
		rule = jsontree.With(rule, jsontree.Tree{"filters": filters})
	}
	return edit.SameJSON(rule, stored)
}

// lacksPercent reports whether a rule's last filter mirrors and has no percent.
func lacksPercent(rule jsontree.Tree) bool {
	filters := jsontree.List(rule["filters"])
	return len(filters) > 0 && mirrorOf(filters[len(filters)-1]) != nil && mirrorOf(filters[len(filters)-1])["percent"] == nil
}

func (rt *route) managedRules() (rules []jsontree.Tree) {
	for _, index := range rt.managed {
		rules = append(rules, rt.rule(index))
	}
	return rules
}

// writeManaged replaces a route's managed rules, and returns the new ones.
func (rt *route) writeManaged(p *edit.Patch, copies []ruleCopy) (rules []jsontree.Tree) {
	for _, index := range slices.Backward(rt.managed) {
		for _, key := range []string{"name", "matches"} {
			p.Test(rulePath(index).Key(key), rt.rule(index)[key])
		}
		p.Remove(rulePath(index))
	}
	for i, c := range copies {
		p.Set(rulePath(c.after+i), c.rule)
		rules = append(rules, c.rule)
	}
	return rules
}
