package sim

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/object"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

// churn is somebody who annotates every object of a kind again and again.
type churn struct {
	kind  string
	every time.Duration
	next  time.Time
}

func kindOf(resource string) string {
	plural, _, _ := strings.Cut(resource, "/")
	return object.TypeOfPlural(plural).Kind
}

func (r *Run) setChurn(periods map[string]scenario.Duration) error {
	r.churns = nil
	for _, resource := range slices.Sorted(maps.Keys(periods)) {
		r.churns = append(r.churns, churn{kindOf(resource), time.Duration(periods[resource]), r.cluster.Now})
	}
	return r.annotate()
}

func (r *Run) churnDue() (first time.Time) {
	for _, c := range r.churns {
		first = earliest(first, c.next)
	}
	return first
}

// annotate makes the changes that are due. No user waits for them to end.
func (r *Run) annotate() error {
	changed := r.changed
	for i, c := range r.churns {
		if c.next.After(r.cluster.Now) {
			continue
		}
		r.churns = slices.Clone(r.churns)
		r.churns[i].next = r.cluster.Now.Add(c.every)
		body := object.Marshal(fields{"metadata": fields{"annotations": fields{object.ChurnAnnotation: r.Elapsed().String()}}})
		for _, o := range r.cluster.World.All(c.kind) {
			if err := r.write(kubectl, patch.MergePatch, o.Key, "", body); err != nil {
				return err
			}
		}
	}
	r.changed = changed
	return nil
}
