package split_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/split"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/rollout"
)

const manifests = `
apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {namespace: prod, name: shop, uid: shop}
spec:
  replicas: 4
  selector: {matchLabels: {app: shop}}
  template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: shop, image: "shop:v1"}]}}
  strategy:
    canary:
      stableService: stable
      canaryService: canary
      trafficRouting: {plugins: {example.com/split: {name: shop}}}
      steps: [{setWeight: 25}, {pause: {}}]
---
{apiVersion: example.com/v1, kind: Split, metadata: {namespace: prod, name: shop}, spec: {weights: {stable: 100, canary: 0}}}
---
{apiVersion: v1, kind: Service, metadata: {namespace: prod, name: stable}, spec: {selector: {app: shop}}}
---
{apiVersion: v1, kind: Service, metadata: {namespace: prod, name: canary}, spec: {selector: {app: shop}}}
`

// controller runs the Rollout in virtual time.
type controller struct {
	*cluster
	t   *testing.T
	now time.Time
}

func newController(t *testing.T, manifests string) *controller {
	t.Helper()
	return &controller{newCluster(t, manifests), t, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func (c *controller) rollout() *unstructured.Unstructured { return c.objects["Rollout/shop"] }

func (c *controller) apply(changes patch.Changes, err error) {
	c.t.Helper()
	if err == nil {
		_, err = patch.Apply(c.t.Context(), c, changes)
	}
	if err != nil {
		c.t.Fatal(err)
	}
}

// runTo plans until nothing is left to do, and returns the status's message.
func (c *controller) runTo(phase string) string {
	c.t.Helper()
	for range 100 {
		state, err := rollout.Gather(c.t.Context(), c, c.rollout(), split.Provider{})
		if err != nil {
			c.t.Fatal(err)
		}
		plan, err := rollout.Next(state, c.now, rollout.Options{})
		if c.apply(plan.Changes, err); len(plan.Changes.Writes) > 0 {
			continue
		}
		if c.now = c.now.Add(plan.RequeueAfter); plan.RequeueAfter == 0 {
			break
		}
	}
	status, _ := c.rollout().Object["status"].(map[string]any)
	message, _ := status["message"].(string)
	if status["phase"] != phase {
		c.t.Fatalf("the Rollout is %s, want %s: %s", status["phase"], phase, message)
	}
	return message
}

func newImage() patch.Changes {
	return patch.Changes{Writes: []patch.Write{{
		Verb: patch.JSONPatch, Target: patch.Ref{Kind: "Rollout", Name: "shop"},
		Body: []byte(`[{"op": "replace", "path": "/spec/template/spec/containers/0/image", "value": "shop:v2"}]`),
	}}}
}

func TestACanary(t *testing.T) {
	for name, test := range map[string]struct {
		command func(metav1.Object) (patch.Changes, error)
		phase   string
		want    []string
	}{
		"promoted": {rollout.Promote, "Healthy", []string{
			"grow revision 2 from 1 to 4 pods: it is to carry 100%",
			"shift to Service stable 0%, Service canary 100%",
			"point Service stable at revision 2: 4 of 4 pods ready",
			"mark revision 2 as stable",
			"shift to Service stable 100%, Service canary 0%: both select revision 2",
			"shrink revision 1 from 4 to 0 pods: no traffic needs them",
		}},
		"aborted": {rollout.Abort, "Degraded", []string{
			"shift to Service stable 100%, Service canary 0%",
			"mark revision 2 as aborted",
			"point Service canary at revision 1: 4 of 4 pods ready",
			"shrink revision 2 from 1 to 0 pods: no traffic needs them",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			c := newController(t, manifests)
			c.runTo("Healthy")
			c.apply(newImage(), nil)
			c.runTo("Paused")
			if diff := cmp.Diff(map[string]any{"weights": map[string]any{"stable": int64(75), "canary": int64(25)}}, c.objects["Split/shop"].Object["spec"]); diff != "" {
				t.Error(diff)
			}
			c.log = nil
			c.apply(test.command(c.rollout()))
			c.runTo(test.phase)
			moves := slices.DeleteFunc(c.log, func(reason string) bool {
				return strings.HasPrefix(reason, "keep") || strings.HasPrefix(reason, "note") || strings.HasPrefix(reason, "remove the mark")
			})
			if diff := cmp.Diff(test.want, moves); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTheRoutersSettleTimeCounts(t *testing.T) {
	c := newController(t, manifests)
	c.runTo("Healthy")
	start := c.now
	c.apply(newImage(), nil)
	c.runTo("Paused")
	if got := c.now.Sub(start); got != 20*time.Second {
		t.Errorf("the canary got traffic after %s, want the router's 20s before its Service is pointed", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, edit := range map[string][2]string{
		"plugins[example.com/split].name: found":                          {"split: {name: shop}", "split: {name: 1}"},
		"plugins[example.com/split].name: Split prod/shap does not exist": {"split: {name: shop}", "split: {name: shap}"},
		"only the routers example.com/split, istio, alb":                  {"example.com/split:", "example.com/other:"},
		"the router example.com/split can send to 0":                      {"{pause: {}}", "{experiment: {templates: [{name: a, specRef: canary, weight: 5}]}}"},
	} {
		c := newController(t, strings.Replace(manifests, edit[0], edit[1], 1))
		if message := c.runTo("Degraded"); !strings.Contains(message, want) || c.log != nil {
			t.Errorf("got %q and the writes %q, want %q and none", message, c.log, want)
		}
	}
}
