package kube_test

import (
	"net/http"
	"testing"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/kube"
	"github.com/trafficshift/trafficshift/sim/object"
)

const (
	budget       = "PodDisruptionBudget/web"
	budgetCounts = ".status['expectedPods','desiredHealthy','currentHealthy','disruptionsAllowed']"
)

func budgeted(t *testing.T, spec string) *cluster {
	t.Helper()
	c := running(t)
	c.must(patch.Create, budget, `{"spec":{"selector":{"matchLabels":{"app":"web"}},`+spec+`}}`)
	c.after(0)
	return c
}

func (c *cluster) evictFirst() error {
	return c.write(patch.Create, c.first(object.Pod)+"/eviction", "{}", "ours")
}

func (c *cluster) expectEvicted() {
	c.t.Helper()
	pods := len(c.World.All(object.Pod))
	if err := c.evictFirst(); err != nil {
		c.t.Error(err)
	}
	c.expectCount(object.Pod, pods-1)
}

func (c *cluster) expectHeld(cause string, retryAfter int) {
	c.t.Helper()
	err := c.evictFirst()
	c.expectDenied(err, http.StatusTooManyRequests, "Cannot evict pod as it would violate the pod's disruption budget.")
	got, _ := apierrors.StatusCause(err, policyv1.DisruptionBudgetCause)
	if seconds, _ := apierrors.SuggestsClientDelay(err); got.Message != cause || seconds != retryAfter {
		c.t.Errorf("got %q and a delay of %d, want %q and %d", got.Message, seconds, cause, retryAfter)
	}
}

func TestBudgetStatus(t *testing.T) {
	for spec, want := range map[string]string{
		`"maxUnavailable":0`:     "4 4 4 0",
		`"maxUnavailable":"30%"`: "4 2 4 2",
		`"minAvailable":1`:       "4 1 4 3",
		`"minAvailable":9`:       "4 9 4 0",
		`"minAvailable":"60%"`:   "4 3 4 1",
	} {
		t.Run(spec, func(t *testing.T) { budgeted(t, spec).expect(budget, budgetCounts, want) })
	}
}

func TestEvictionsSpendTheBudget(t *testing.T) {
	c := budgeted(t, `"maxUnavailable":1`)
	c.expectEvicted()
	c.expectHeld("The disruption budget web needs 3 healthy pods and has 4 currently", 0)
	c.after(0)
	c.expectHeld("The disruption budget web needs 3 healthy pods and has 3 currently", 0)
	c.after(1)
	c.expectEvicted()
}

func TestBudgetBehindItsSpec(t *testing.T) {
	c := budgeted(t, `"maxUnavailable":1`)
	c.must(patch.MergePatch, budget, `{"spec":{"maxUnavailable":2}}`)
	c.expectHeld("The disruption budget web is still being processed by the server.", 10)
}

func TestPatchedBudgetStandsUntilPodsChange(t *testing.T) {
	c := budgeted(t, `"maxUnavailable":1`)
	c.must(patch.MergePatch, budget+"/status", `{"status":{"disruptionsAllowed":0,"desiredHealthy":4}}`)
	c.after(5)
	c.expectHeld("The disruption budget web needs 4 healthy pods and has 4 currently", 0)
	c.must(patch.MergePatch, "Deployment/web", `{"spec":{"replicas":3}}`)
	c.after(0)
	c.expect(budget, budgetCounts, "3 2 3 1")
}

func TestEvictingUnreadyPods(t *testing.T) {
	c := budgeted(t, `"minAvailable":1`)
	c.Images = map[string]kube.Startup{"web:v1": {}}
	c.after(0)
	c.expectHeld("The disruption budget web needs 1 healthy pods and has 0 currently", 0)
	c.must(patch.MergePatch, budget, `{"spec":{"unhealthyPodEvictionPolicy":"AlwaysAllow"}}`)
	c.expectEvicted()
}

func TestOverlappingBudgets(t *testing.T) {
	c := budgeted(t, `"minAvailable":1`)
	c.must(patch.Create, "PodDisruptionBudget/none", `{"spec":{"maxUnavailable":0}}`)
	c.expectEvicted()
	c.must(patch.Create, "PodDisruptionBudget/all", `{"spec":{"selector":{},"minAvailable":1}}`)
	c.expectDenied(c.evictFirst(), http.StatusInternalServerError, "more than one PodDisruptionBudget")
}

func TestPodThatOutlivesItsReplicaSetClosesTheBudget(t *testing.T) {
	c := budgeted(t, `"maxUnavailable":2`)
	c.must(patch.MergePatch, c.first(object.Pod), holdOn)
	c.must(patch.Delete, c.first(object.ReplicaSet), "{}")
	c.after(0)
	c.after(1)
	c.expect(budget, ".status['currentHealthy','disruptionsAllowed']", "4 0")
}
