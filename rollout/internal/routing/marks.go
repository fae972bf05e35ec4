package routing

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// UpdateMarks returns the writes that bring the Rollout's marks up to date, each
// in a list of its own. They change no routing, and are kept apart from the
// writes that do, which restart settle times. An object that planned already
// writes is left to the next plan, as the second write would be stale. A deletion waits
// until the routes are known and have settled: without one object, a proxy may go by the next.
func UpdateMarks(c *Config, r *Routing, objects router.Objects, planned []patch.Write, settled bool) (updates [][]patch.Write) {
	add := func(w patch.Write) {
		sameTarget := func(other patch.Write) bool { return other.Target == w.Target }
		if !slices.ContainsFunc(planned, sameTarget) && (settled && r.Picture.Unread == "" || w.Verb != patch.Delete) {
			updates, planned = append(updates, []patch.Write{w}), append(slices.Clip(planned), w)
		}
	}
	for _, routes := range r.Routes {
		if marker, ok := routes.(router.Marker); ok {
			for _, w := range marker.UpdateMarks() {
				add(w)
			}
		}
	}
	owner := c.common.Owner
	record := func(ref patch.Ref, object metav1.Object) {
		if object == nil {
			return
		}
		if recorded := marks.Instance(object, owner); recorded+c.common.InstanceID != "" {
			if id := c.instanceFor(object); id != recorded {
				add(writeInstance(kinds.Of(ref), object, owner, id))
			}
		}
	}
	for _, service := range c.Services {
		ref := kinds.Service.Named(owner.Namespace, service.Name)
		record(ref, objects.Get(ref))
	}
	for i := range c.Routers {
		for _, q := range c.Routers[i].Needs {
			if q.Name != "" {
				record(q.Ref, objects.Get(q.Ref))
				continue
			}
			for _, object := range objects.List(q.Ref) {
				record(q.Ref, object)
			}
		}
	}
	return updates
}

// instanceFor returns the id that an object is to record: none without a mark.
func (c *Config) instanceFor(object metav1.Object) string {
	providers := make([]router.Provider, len(c.Routers))
	for i := range c.Routers {
		providers[i] = c.Routers[i].Provider
	}
	if !isMarkedBy(c.common.Owner, object, providers) {
		return ""
	}
	return c.common.InstanceID
}

func writeInstance(kind kinds.Kind, object metav1.Object, owner patch.Ref, id string) patch.Write {
	var p edit.Patch
	annotations := object.GetAnnotations()
	p.Map("/metadata/annotations", annotations, marks.WithInstance(annotations, owner, id))
	if id == "" {
		return p.Write(kind, object, "remove the instance id of "+owner.String())
	}
	return p.Write(kind, object, "record the instance id of "+owner.String())
}
