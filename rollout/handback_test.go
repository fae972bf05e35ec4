package rollout

import (
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestHandBackWaits(t *testing.T) {
	check := func(c *cluster, want string) {
		t.Helper()
		got := strings.Join(must(HandBackWaits(must(Gather(t.Context(), c.cache, c.cache[0])))), "\n")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	check(storedCluster(t, "istio-paused"), "")
	check(storedCluster(t, "aborted-with-workload"), "")
	check(storedCluster(t, "alb-experiment"), "has weighted arms")
	check(atGate(t, `{experiment: {duration: 1h, templates: [{name: a, specRef: canary}]}}`), "")

	c := storedCluster(t, "istio-experiment")
	check(c, "has weighted arms")
	experiment := c.get("Experiment", "")
	c.cache = slices.DeleteFunc(c.cache, func(object metav1.Object) bool { return object == experiment })
	check(c, "is left from an experiment")

	c = atGate(t, "{pause: {}}")
	unstructured.RemoveNestedField(c.get("Rollout", "").Object, "spec", "strategy", "canary", "trafficRouting")
	check(c, "routes that the spec may no longer name")

	c = atGate(t, "{pause: {}}")
	c.set("DestinationRule", "[{name: stable, labels: {pod-template-hash: abc}}, {name: canary}]", "spec", "subsets")
	check(c, "subset stable is pinned to abc")

	c = atGate(t, "{pause: {}}")
	c.set("Rollout", "cookie:session", "metadata", "annotations", "trafficshift/sticky-by")
	check(c, "has routes for sticky users")

	c = storedCluster(t, "aborted-with-workload")
	c.set("Rollout", `""`, "status", "stableRS")
	c.set("Deployment", "2", "spec", "replicas")
	check(c, "Deployment default/web is being adopted")
}
