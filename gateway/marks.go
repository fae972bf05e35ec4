package gateway

import (
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// addition returns the mark of a route that has some managed rules, after a
// split's weights, which may be nil. It is empty for a route at rest.
func (r *steering) addition(rt *route, split [][]int64, managed []jsontree.Tree) marks.Addition {
	added := marks.Addition{Stable: marks.Lane(r.routing.Lanes[stable]), Canary: marks.Lane(r.routing.Lanes[canary]), Label: r.label.key}
	for _, rule := range managed {
		if name := jsontree.Text(rule["name"]); name != "" {
			added.Routes = append(added.Routes, name)
		}
		added.Rules = append(added.Rules, digest(rule))
		if rt.isBucket(rule, r.spec.Owner) {
			added.Buckets = append(added.Buckets, digest(rule))
		}
	}
	for _, rule := range rt.steered {
		weights := r.weightsAfter(rule, split)
		added.Weighted = added.Weighted || weights[canary] > 0
		for lane := canary + 1; lane < len(weights); lane++ {
			if arm := marks.Lane(r.routing.Lanes[lane]); weights[lane] != traffic.Unnamed && !slices.Contains(added.Arms, arm) {
				added.Arms = append(added.Arms, arm)
			}
		}
	}
	return added
}

// writeMarks records what was added, and labels the route while anything is.
func (r *steering) writeMarks(p *edit.Patch, rt *route, added marks.Addition, retreat bool) {
	labels, id := rt.object.GetLabels(), r.spec.InstanceID
	wanted := edit.With(labels, rt.added.Label, "")
	if added.Empty() {
		id = ""
	}
	switch {
	case r.sharesLabel(rt):
		wanted[r.label.key] = labels[r.label.key]
	case added.Empty():
		if wanted[r.label.key] == r.label.value {
			delete(wanted, r.label.key)
		}
	case r.label != label{}:
		wanted[r.label.key] = r.label.value
	}
	// A first label or annotation fails if another has come since, which a retreat must
	// not. But without its digest, a bucket might never be found again.
	if len(labels) > 0 || !retreat {
		p.Map("/metadata/labels", labels, wanted)
	}
	if owner := r.spec.Owner; len(rt.annotations) > 0 || !retreat || added.Buckets != nil {
		p.Annotations(rt.annotations, marks.WithInstance(marks.WithAddition(rt.annotations, owner, added), owner, id))
	}
}

// UpdateMarks implements [router.Marker]. Marks fall behind in a takeover, when
// a sync takes the label, and when the pingPong Services exchange their roles.
func (r *steering) UpdateMarks() (writes []patch.Write) {
	for _, rt := range r.routes {
		added := r.addition(rt, nil, rt.managedRules())
		if r.isMarked(rt, added) {
			continue
		}
		var p edit.Patch
		if r.writeMarks(&p, rt, added, false); !p.Empty() {
			writes = append(writes, p.Write(rt.served(), rt.object, "note what "+r.spec.Owner.String()+" has changed here"))
		}
	}
	return writes
}

// isMarked spares most plans the making of marks that are there already.
func (r *steering) isMarked(rt *route, added marks.Addition) bool {
	value := jsontree.Object(jsontree.Object(rt.object.Object["metadata"])["labels"])[r.label.key]
	if added.Empty() {
		return rt.added.Empty() && value == nil
	}
	return added.Equal(&rt.added) && jsontree.Text(value) == r.label.value
}

// sharesLabel reports whether a route has our label for another Rollout's update too.
func (r *steering) sharesLabel(rt *route) bool {
	for owner, added := range rt.additions {
		if added.Label == r.label.key && owner != marks.Key(r.spec.Owner) {
			return rt.object.GetLabels()[r.label.key] != ""
		}
	}
	return false
}
