package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/istio"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout/internal/record"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

const upstreamMark = "rollouts.argoproj.io/managed-alb-annotations"

// storedCluster returns a cluster as format 1 left it.
func storedCluster(t *testing.T, name string) *cluster {
	t.Helper()
	c := newCluster(storedStates(t)["../testdata/format-1/"+name+".yaml"]...)
	if c.options = (Options{}); c.get("Service", "web") == nil {
		c.cache = append(c.cache, as[unstructured.Unstructured](hosts[1]))
	}
	return c
}

func (c *cluster) assignTo(id string) {
	c.options.InstanceID = id
	c.set("Rollout", `"`+id+`"`, "metadata", "labels", v1alpha1.InstanceIDLabel)
}

// release releases every object as far as it goes, and returns the number of writes.
func (c *cluster) release(t *testing.T, id string) (writes int) {
	t.Helper()
	for _, object := range c.cache {
		for range 3 {
			for _, w := range must(ReleaseInstance(t.Context(), c.cache, object, id, c.routers...)).Writes {
				c.apply(w)
				writes++
			}
		}
	}
	return writes
}

// routing returns the specs and annotations of all but the Rollout, without some annotations.
func (c *cluster) routing(without ...string) (objects []any) {
	for _, object := range c.cache[1:] {
		annotations := object.GetAnnotations()
		for _, key := range without {
			delete(annotations, key)
		}
		objects = append(objects, annotations, object.(*unstructured.Unstructured).DeepCopy().Object["spec"])
	}
	return objects
}

func (c *cluster) settleRecord() string {
	return record.Load(&c.rollout().Status).Seen
}

func (c *cluster) checkInstance(t *testing.T, id string) {
	t.Helper()
	for _, object := range c.cache {
		want := ""
		// An id is no mark by itself.
		bare := object.(*unstructured.Unstructured).DeepCopy()
		if unstructured.RemoveNestedField(bare.Object, "metadata", "annotations", marks.Instances); id != "" && len(Owners(bare, c.routers...)) > 0 {
			want = `{"` + object.GetNamespace() + `/web":"` + id + `"}`
		}
		if got := object.GetAnnotations()[marks.Instances]; got != want {
			t.Errorf("%s records %q, want %q", object.GetName(), got, want)
		}
	}
}

func TestStoredMarksFollowTheInstanceID(t *testing.T) {
	for _, name := range []string{"alb-experiment", "istio-experiment", "istio-paused", "aborted-with-workload"} {
		t.Run(name, func(t *testing.T) {
			c := storedCluster(t, name)
			c.run(t)
			before, record := c.routing(marks.Instances), c.settleRecord()
			for _, id := range []string{"blue", "green", ""} {
				c.assignTo(id)
				c.run(t)
				c.checkInstance(t, id)
				if diff := cmp.Diff(before, c.routing(marks.Instances)) + cmp.Diff(record, c.settleRecord()); diff != "" {
					t.Errorf("with the id %q: %s", id, diff)
				}
			}
		})
	}
}

func TestLeavingUpstreamsMarkRestartsNoWait(t *testing.T) {
	c := storedCluster(t, "alb-experiment")
	stored := c.get("Ingress", "").GetAnnotations()[upstreamMark]
	c.run(t)
	before, seen := c.routing(), c.settleRecord()
	c.set("Ingress", "'"+stored+"'", "metadata", "annotations", upstreamMark)
	c.assignTo("blue")
	writes := slices.DeleteFunc(c.run(t), func(w patch.Write) bool { return w.Target.Kind != "Ingress" })
	if len(writes) != 1 || !strings.HasPrefix(writes[0].Group, "upkeep") || !strings.Contains(writes[0].Reason, upstreamMark) {
		t.Errorf("want one write of upkeep to the Ingress, but got %+v", writes)
	}
	if diff := cmp.Diff(before, c.routing(marks.Instances)) + cmp.Diff(seen, c.settleRecord()); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyItsOwnInstanceReleasesARolloutThatIsGone(t *testing.T) {
	for _, name := range []string{"alb-experiment", "istio-experiment", "istio-paused"} {
		for id, other := range map[string]string{"blue": "", "": "blue"} {
			c := storedCluster(t, name)
			// Without an id, the marks are released in the form of format 1.
			if c.assignTo(id); id != "" {
				c.run(t)
			}
			if c.release(t, id)+c.release(t, other) > 0 {
				t.Errorf("%s: a Rollout that is in use was released", name)
			}
			if c.cache = c.cache[1:]; c.release(t, other) > 0 {
				t.Errorf("%s: instance %q released the marks of %q", name, other, id)
			}
			if c.release(t, id) == 0 || slices.ContainsFunc(c.cache, func(object metav1.Object) bool { return len(Owners(object)) > 0 }) {
				t.Errorf("%s: instance %q left marks", name, id)
			}
		}
	}
}

func TestTheIDIsWrittenWithTheFirstMark(t *testing.T) {
	ro, sets := updating(`{stableService: side, steps: [{setWeight: 50}, {setHeaderRoute: {name: testers, match: [{headerName: x, headerValue: {exact: "1"}}]}}, {pause: {}}],
    trafficRouting: {managedRoutes: [{name: testers}], istio: `+bySubsets+`}}`, 1)
	rule := newRule("old", "new")
	rule.SetAnnotations(nil)
	c := newCluster(ro, sets[0], sets[1], hosts[0], rule, newVirtualService(1, 100, 0), newService("side", "{app: web}"))
	c.assignTo("blue")
	for _, w := range c.run(t) {
		if strings.Contains(w.Reason, "instance id") {
			t.Errorf("it took a write of its own to %s in %s", w.Reason, w.Target)
		}
	}
	c.checkInstance(t, "blue")
	if len(Owners(c.get("VirtualService", "")))+len(Owners(c.get("DestinationRule", "")))+len(Owners(c.get("Service", "side"))) != 3 {
		t.Errorf("not all are marked: %s", c.rollout().Status.Message)
	}
}

func TestEachOwnerOfASharedObjectHasItsOwnID(t *testing.T) {
	rule := newRule("a", "b")
	rule.SetAnnotations(map[string]string{marks.Subsets: "canary=shop,stable=web", marks.Instances: `{"prod/shop":"green","prod/web":"blue","prod/old":"blue"}`})
	c := newCluster(rule)
	c.release(t, "blue")
	if diff := cmp.Diff(map[string]string{marks.Subsets: "canary=shop", marks.Instances: `{"prod/shop":"green"}`}, c.cache[0].GetAnnotations()); diff != "" {
		t.Error(diff)
	}
}

func TestAPlanWritesAnObjectOnce(t *testing.T) {
	c := storedCluster(t, "alb-experiment")
	c.assignTo("blue")
	c.set("Rollout", "true", "status", "abort")
	writes := must(Next(must(Gather(t.Context(), c.cache, c.cache[0])), epoch.Add(time.Hour), c.options)).Changes.Writes
	if writes = slices.DeleteFunc(writes, func(w patch.Write) bool { return w.Target.Kind != "Ingress" }); len(writes) != 1 || writes[0].Group != "retreat" {
		t.Errorf("want only the retreat, but got %+v", writes)
	}
}

// ownRouter is a caller's router, which has marked a Gate and knows of no ids.
type ownRouter struct{ istio.Provider }

func (r ownRouter) Configure(spec router.Spec, objects router.Objects) (router.Setup, []traffic.Problem) {
	setup, problems := r.Provider.Configure(spec, objects)
	setup.Needs = append(setup.Needs, patch.Query{Ref: patch.Ref{APIVersion: "example.com/v1", Kind: "Gate", Namespace: "prod", Name: "web"}})
	return setup, problems
}

func (ownRouter) Owners(object metav1.Object) []patch.Ref {
	return marks.Owners(object, object.GetAnnotations()["example.com/owner"])
}

func (ownRouter) Release(kind string, object metav1.Object, _ patch.Ref) []patch.Write {
	if kind != "Gate" {
		return nil
	}
	var p edit.Patch
	p.Remove(edit.Path("/metadata/annotations").Key("example.com/owner"))
	return []patch.Write{p.Write("example.com/v1/Gate", object, "release")}
}

func TestACallersRouterGetsTheIDForFree(t *testing.T) {
	c := atGate(t, "{pause: {}}")
	gate := decode[unstructured.Unstructured](`{apiVersion: example.com/v1, kind: Gate, metadata: {namespace: prod, name: web, annotations: {example.com/owner: web}}}`)
	c.cache, c.routers = append(c.cache, gate), []router.Provider{ownRouter{}}
	c.assignTo("blue")
	c.run(t)
	c.checkInstance(t, "blue")
	c.cache = cache{gate}
	if c.release(t, "") > 0 || c.release(t, "blue") == 0 || len(gate.GetAnnotations()) > 0 {
		t.Errorf("the Gate is left with %v", gate.GetAnnotations())
	}
}
