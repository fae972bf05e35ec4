package sim

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/internal/judge"
	"github.com/trafficshift/trafficshift/sim/object"
)

// cache is how the controller's view differs from the cluster. A kind without
// a feed is seen as it is.
type cache []feed

// feed is a watch that delivers late.
type feed struct {
	kind string
	// lag delays every change.
	lag time.Duration
	// stall will hold everything back for that long, from the next change on.
	stall time.Duration
	// resume is when a stall that has begun ends.
	resume time.Time

	seen    object.World
	pending []update
}

type update struct {
	at      time.Time
	objects object.World
}

func (c cache) find(kind string) *feed {
	for i := range c {
		if c[i].kind == kind {
			return &c[i]
		}
	}
	return nil
}

func (c *cache) open(kind string, w object.World) *feed {
	if c.find(kind) == nil {
		*c = append(*c, feed{kind: kind, seen: w.All(kind)})
	}
	return c.find(kind)
}

// view returns the objects of a kind that the controller sees.
func (c cache) view(kind string, w object.World) object.World {
	if f := c.find(kind); f != nil {
		return f.seen
	}
	return w.All(kind)
}

// lacks returns the objects of a kind that the controller sees no version of.
func (c cache) lacks(kind string, w object.World) (keys []object.Key) {
	for _, o := range w.All(kind) {
		if c.view(kind, w).Get(o.Key) == nil {
			keys = append(keys, o.Key)
		}
	}
	return keys
}

// current reports whether nothing is on its way to the controller.
func (c cache) current() bool {
	return !slices.ContainsFunc(c, func(f feed) bool { return len(f.pending) > 0 })
}

func (c cache) delay() (d judge.Delay) {
	for _, f := range c {
		if d.Lag += f.lag; f.resume.After(d.StalledUntil) {
			d.StalledUntil = f.resume
		}
	}
	return d
}

// record queues the changes between two worlds, and reports whether the
// controller sees any of them at once.
func (c *cache) record(before, after object.World, now time.Time) (seen bool) {
	last := ""
	for key := range after.ChangedSince(before) {
		f := c.find(key.Kind)
		if f == nil {
			seen = true
		} else if key.Kind != last {
			if f.stall > 0 {
				f.resume, f.stall = now.Add(f.stall), 0
			}
			f.pending = append(slices.Clip(f.pending), update{now, after.All(key.Kind)})
		}
		last = key.Kind
	}
	return c.deliver(now) || seen
}

func (f *feed) due() time.Time {
	if len(f.pending) == 0 {
		return time.Time{}
	}
	if at := f.pending[0].at.Add(f.lag); at.After(f.resume) {
		return at
	}
	return f.resume
}

func (c cache) due() (first time.Time) {
	for i := range c {
		first = earliest(first, c[i].due())
	}
	return first
}

// deliver hands over what is due, and reports whether there was anything.
func (c *cache) deliver(now time.Time) (delivered bool) {
	for i := range *c {
		for f := &(*c)[i]; len(f.pending) > 0 && !f.due().After(now); delivered = true {
			f.seen, f.pending = f.pending[0].objects, f.pending[1:]
		}
	}
	*c = slices.DeleteFunc(*c, func(f feed) bool { return f.lag == 0 && f.stall == 0 && len(f.pending) == 0 })
	return delivered
}

// relist is what a controller does when it starts.
func (c cache) relist(w object.World) {
	for i := range c {
		c[i].seen, c[i].pending, c[i].resume = w.All(c[i].kind), nil, time.Time{}
	}
}

// reader answers the planner's queries from the cache.
type reader struct{ *Run }

func (r reader) Read(_ context.Context, q patch.Query) ([]metav1.Object, error) {
	objects := r.cache.view(q.Kind, r.cluster.World)
	if q.Name != "" {
		if o := objects.Get(object.KeyOf(q.Ref)); o != nil {
			return []metav1.Object{o.Value()}, nil
		}
		return nil, nil
	}
	var found []metav1.Object
	listed := objects.In(q.Kind, q.Namespace)
	if q.Namespace == metav1.NamespaceAll {
		listed = objects.All(q.Kind)
	}
	for _, o := range listed {
		if owner := o.Owner(); q.Controller == "" || owner != nil && owner.UID == q.Controller {
			found = append(found, o.Value())
		}
	}
	return found, nil
}

// Stalled reports whether the controller's view of a kind is held back.
func (r *Run) Stalled(kind string) bool { return r.cache.find(kind) != nil }
