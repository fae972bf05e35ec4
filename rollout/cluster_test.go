package rollout

import (
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// cluster holds unstructured objects, a Rollout first, and takes writes. No
// controller but ours runs in it.
type cluster struct {
	cache
	now     time.Time
	options Options
	routers []router.Provider
}

func newCluster(objects ...metav1.Object) *cluster {
	c := &cluster{now: epoch.Add(time.Minute), options: Options{Settle: -1, ALBSettle: -1}}
	for _, object := range objects {
		kind, _, _ := store.Normalize(object)
		fields := *as[map[string]any](object)
		if fields["kind"] == nil {
			fields["apiVersion"], fields["kind"] = kind.Group+"/v1", kind.Kind // the version makes no difference
		}
		c.cache = append(c.cache, as[unstructured.Unstructured](fields))
	}
	return c
}

func (c *cluster) get(kind, name string) *unstructured.Unstructured {
	for _, object := range c.cache {
		if u := object.(*unstructured.Unstructured); u.GetKind() == kind && (name == "" || u.GetName() == name) {
			return u
		}
	}
	return nil
}

func (c *cluster) rollout() *v1alpha1.Rollout { return as[v1alpha1.Rollout](c.cache[0]) }

// set sets a field of the first object of a kind to some YAML.
func (c *cluster) set(kind, value string, path ...string) {
	if err := unstructured.SetNestedField(c.get(kind, "").Object, *decode[any](value), path...); err != nil {
		panic(err)
	}
}

func (c *cluster) apply(w patch.Write) {
	switch object := c.get(w.Target.Kind, w.Target.Name); w.Verb {
	case patch.Create:
		c.cache = append(c.cache, as[unstructured.Unstructured](w.Body))
	case patch.Delete:
		c.cache = slices.DeleteFunc(c.cache, func(other metav1.Object) bool { return other == object })
	default:
		*object = *patched(object, w)
		object.SetResourceVersion(object.GetResourceVersion() + "1")
	}
}

// run plans and writes until there is nothing to write, and returns the writes.
func (c *cluster) run(t testing.TB) (all []patch.Write) {
	t.Helper()
	c.now = c.now.Add(time.Millisecond) // so that a wait which restarts shows
	for range 20 {
		writes := must(Next(must(Gather(t.Context(), c.cache, c.cache[0], c.routers...)), c.now, c.options)).Changes.Writes
		if len(writes) == 0 {
			return all
		}
		for _, w := range writes {
			c.apply(w)
		}
		all = append(all, writes...)
	}
	t.Fatalf("the writes do not end: %s", all[len(all)-1].Reason)
	return nil
}
