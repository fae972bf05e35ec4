package gateway

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// Write implements [traffic.Router].
func (r *steering) Write(split traffic.Split) (writes []patch.Write) {
	for _, rt := range r.routes {
		var p edit.Patch
		for _, rule := range rt.steered {
			r.writeWeights(&p, rt, rule.index, r.weightsAfter(rule, split.Weights))
			if split.Weights[rule.route] != nil {
				testBackends(&p, rt, rule.index)
			}
		}
		managed := rt.managedRules()
		if split.SetManaged || !p.Empty() || r.lacksBuckets(rt) {
			// CheckUpdate reports what is left out.
			copies, divisions := r.besidesBuckets(rt), r.divisions(rt, split.Weights)
			if split.SetManaged {
				copies, _ = r.copies(rt, split.Managed, divisions)
			}
			copies, _ = r.withBuckets(rt, copies, divisions)
			if missing, surplus := rt.compare(copies); missing || surplus {
				managed = rt.writeManaged(&p, copies)
			}
		}
		if p.Empty() {
			continue
		}
		r.writeMarks(&p, rt, r.addition(rt, split.Weights, managed), split.Retreat)
		var events []patch.Event
		if split.Repair {
			events = marks.Drift(rt.kind, rt.object, "rules", r.spec.FieldManager)
		}
		writes = append(writes, p.WriteFor(split.Retreat, rt.served(), rt.object, split.Reason, events...))
	}
	return writes
}

// weightsAfter returns a rule's weights after a split's, which may be nil.
func (r *steering) weightsAfter(rule steeredRule, split [][]int64) []int64 {
	if split != nil && split[rule.route] != nil {
		return split[rule.route]
	}
	return r.routing.Routes[rule.route].Weights
}

// testBackends makes a retreat depend on a rule being where it was read, with
// the same backends.
func testBackends(p *edit.Patch, rt *route, index int) {
	for i, item := range backendsOf(rt.rule(index)) {
		path, backend := rulePath(index).Key("backendRefs").Index(i), jsontree.Object(item)
		p.Test(path.Key("name"), backend["name"])
		p.Test(path.Key("weight"), backend["weight"])
	}
}

// writeWeights sets the weights of one rule, adding and removing arms.
func (r *steering) writeWeights(p *edit.Patch, rt *route, index int, weights []int64) {
	list, have := rulePath(index).Key("backendRefs"), backendsOf(rt.rule(index))
	// From the end, so that the indexes before stay as they were read.
	for i, want := range slices.Backward(r.withWeights(rt, rt.rule(index), weights)) {
		switch {
		case i >= len(have):
			p.Set(list.Index(len(have)), want)
		case want == nil:
			p.Remove(list.Index(i))
		case !alike(want, jsontree.Object(have[i])):
			p.Remove(list.Index(i))
			p.Set(list.Index(i), want)
		case weightOf(want) != weightOf(jsontree.Object(have[i])):
			p.Set(list.Index(i).Key("weight"), want["weight"])
		}
	}
}

// withWeights returns a rule's backends with other weights: nil for an arm that
// goes, and new arms last.
func (r *steering) withWeights(rt *route, rule jsontree.Tree, weights []int64) (backends []jsontree.Tree) {
	weighted := func(lane int, backend jsontree.Tree) jsontree.Tree {
		if weights[lane] == traffic.Unnamed {
			return nil
		}
		if copied := r.armBackend(rt, rule, lane, backend == nil); copied != nil {
			backend = copied
		}
		return jsontree.With(backend, jsontree.Tree{"weight": weights[lane]})
	}
	for _, item := range backendsOf(rule) {
		backend := jsontree.With(jsontree.Object(item), nil)
		if lane := r.laneOf(rt, backend); lane >= 0 {
			backend = weighted(lane, backend)
		}
		backends = append(backends, backend)
	}
	for lane := canary + 1; lane < len(weights); lane++ {
		if weights[lane] != traffic.Unnamed && r.backendOf(rt, rule, lane) == nil {
			backends = append(backends, weighted(lane, nil))
		}
	}
	return backends
}

// armBackend returns an arm's backend as a copy of its role's. It returns nil
// for another lane, and for an arm that is there and is to be left as it is.
func (r *steering) armBackend(rt *route, rule jsontree.Tree, lane int, isNew bool) jsontree.Tree {
	fields, model := jsontree.Tree{"name": r.routing.Lanes[lane].Service}, stable
	switch i := lane - canary - 1; {
	case i >= 0 && i < len(r.arms) && r.arms[i].Like != "":
		if r.arms[i].Like == traffic.Canary {
			model = canary
		}
		if r.arms[i].Bare {
			fields["filters"] = nil
		}
	case !isNew:
		return nil
	}
	return jsontree.With(r.backendOf(rt, rule, model), fields)
}

// alike reports whether two backends differ in nothing but their weights.
func alike(a, b jsontree.Tree) bool {
	return edit.SameJSON(jsontree.With(a, jsontree.Tree{"weight": nil}), jsontree.With(b, jsontree.Tree{"weight": nil}))
}

func (r *steering) armsOutOfStep() bool {
	for i := range r.arms {
		for _, rt := range r.routes {
			for _, steered := range rt.steered {
				rule, lane := rt.rule(steered.index), canary+1+i
				if have, want := r.backendOf(rt, rule, lane), r.armBackend(rt, rule, lane, false); have != nil && want != nil && !alike(have, want) {
					return true
				}
			}
		}
	}
	return false
}
