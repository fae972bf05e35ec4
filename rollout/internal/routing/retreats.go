package routing

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
)

// Marked is an object that has the mark of a retreat.
type Marked struct {
	record.Retreat
	Kind   kinds.Kind
	Object metav1.Object
}

// Retreats returns those objects of the lanes and routers that have an owner's mark.
func (r *Routing) Retreats(owner patch.Ref, objects router.Objects) (marked []Marked) {
	look := func(guards []patch.Guard) {
		for _, guard := range guards {
			if object := objects.Get(guard.Object); object != nil {
				marked = AppendIfMarked(marked, guard.Object, object, owner)
			}
		}
	}
	if lanes := r.Picture.Lanes; lanes != nil {
		look(lanes.Guards())
	}
	for _, other := range r.Picture.Others {
		look([]patch.Guard{{Object: other.Object}})
	}
	for _, routes := range r.Picture.Routers {
		look(routes.Routing().Guards)
	}
	return marked
}

// AppendIfMarked adds an object to some others, once, if it has an owner's mark.
func AppendIfMarked(marked []Marked, ref patch.Ref, object metav1.Object, owner patch.Ref) []Marked {
	retreat, found := record.RetreatOn(object, owner)
	if !found || slices.ContainsFunc(marked, func(m Marked) bool { return m.Object == object }) {
		return marked
	}
	return append(marked, Marked{retreat, kinds.Of(ref), object})
}

// Versions returns [record.Retreat.From] of each of some marks.
func Versions(marked []Marked) (versions record.Names) {
	for _, mark := range marked {
		versions = versions.With(mark.From)
	}
	return versions
}

// Remove returns the write that takes the mark off.
func (m *Marked) Remove(owner patch.Ref) patch.Write { return removeRetreat(m.Kind, m.Object, owner) }

func removeRetreat(kind kinds.Kind, object metav1.Object, owner patch.Ref) patch.Write {
	var p edit.Patch
	p.Map("/metadata/annotations", object.GetAnnotations(), record.WithRetreat(object, owner, nil))
	return p.Write(kind, object, "remove the mark of an abort of "+owner.String())
}
