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
// order, after a split's weights, which may be nil. With an obstacle there are
// none, as a refused rule would hold up the weights too.
func (r *steering) copies(rt *route, wanted []traffic.ManagedRoute, split [][]int64) ([]ruleCopy, *obstacle) {
	if len(wanted) == 0 {
		return nil, nil
	}
	n := &narrowing{steering: r, rt: rt, rivals: r.rivalsOf(rt)}
	var shields, copies []ruleCopy
	for i := range wanted {
		managed := &wanted[i]
		if !rt.opens(managed) {
			continue
		}
		if found := checkSpelling(managed); found != nil {
			return nil, found
		}
		n.shields = map[int][]narrowed{}
		var own, kept []ruleCopy
		for _, steered := range rt.steered {
			rule := r.toCanary(rt, rt.rule(steered.index), managed, r.weightsAfter(steered, split))
			own = append(own, n.copiesOf(steered.index, rule, n.matchesFor(managed, steered.index, wanted))...)
		}
		for _, index := range slices.Sorted(maps.Keys(n.shields)) {
			kept = append(kept, n.copiesOf(index, rt.rule(index), n.shields[index])...)
		}
		if managed.Mirror && len(own) > 0 {
			n.obstacle = cmp.Or(n.obstacle, rt.checkMirrors(r.objects))
		}
		rt.name(slices.Concat(own, kept), managed.Name, r.spec.ManagedRoutes)
		shields, copies = append(shields, kept...), append(copies, own...)
	}
	copies = append(shields, copies...)
	slices.SortStableFunc(copies, func(a, b ruleCopy) int { return a.after - b.after })
	if found := cmp.Or(n.obstacle, rt.checkRoom(copies)); found != nil {
		return nil, found
	}
	return copies, nil
}

// toCanary returns a steered rule that sends its requests, or copies of them, to the canary.
func (r *steering) toCanary(rt *route, rule jsontree.Tree, managed *traffic.ManagedRoute, weights []int64) jsontree.Tree {
	backend := r.backendOf(rt, rule, canary)
	if !managed.Mirror {
		return jsontree.With(rule, jsontree.Tree{"backendRefs": []any{jsontree.With(backend, jsontree.Tree{"weight": 1})}})
	}
	var backends []any
	for _, weighted := range r.withWeights(rt, rule, weights) {
		if weighted != nil {
			backends = append(backends, weighted)
		}
	}
	mirror := jsontree.Tree{"type": "RequestMirror", "requestMirror": jsontree.Tree{
		"backendRef": jsontree.With(backend, jsontree.Tree{"group": "", "kind": "Service", "weight": nil, "filters": nil}), "percent": managed.Percent,
	}}
	return jsontree.With(rule, jsontree.Tree{"backendRefs": backends, "filters": append(slices.Clip(jsontree.List(rule["filters"])), mirror)})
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
		next := ruleCopy{after: rt.usersRulesBefore(len(rt.rules))}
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
		copies, _ := r.copies(rt, wanted, nil) // CheckUpdate reports what is left out
		lacks, hasMore := rt.compare(copies)
		missing, surplus = missing || lacks, surplus || hasMore
	}
	return missing, surplus
}

func (rt *route) compare(copies []ruleCopy) (missing, surplus bool) {
	inPlace, rest := 0, copies
	for _, index := range rt.managed {
		if i := slices.IndexFunc(rest, func(c ruleCopy) bool { return c.after == rt.usersRulesBefore(index) && c.isStoredAs(rt.rule(index)) }); i >= 0 {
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
