package kube

import (
	"reflect"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/sim/object"
)

// guards reports whether a PodDisruptionBudget selects a pod of its namespace.
// An empty selector selects all, and a missing one none.
func guards(budget, pod *object.Object) bool {
	selector := object.As[policyv1.PodDisruptionBudget](budget).Spec.Selector
	return selector != nil && matches(selector, pod.Meta.Labels)
}

// reportBudgets is the disruption controller. It writes only when its own result
// changes, so a status that a scenario has patched stands until then.
func (c *Cluster) reportBudgets() {
	for _, o := range c.World.All(object.PodDisruptionBudget) {
		if status := c.budgetStatus(o); !reflect.DeepEqual(status, o.Computed) {
			next := o.Copy()
			next.Computed, object.As[policyv1.PodDisruptionBudget](next).Status = status, *status
			c.store(next)
		}
	}
}

func (c *Cluster) budgetStatus(o *object.Object) *policyv1.PodDisruptionBudgetStatus {
	spec := &object.As[policyv1.PodDisruptionBudget](o).Spec
	status := &policyv1.PodDisruptionBudgetStatus{ObservedGeneration: o.Meta.Generation}
	var pods object.World
	for _, pod := range c.World.In(object.Pod, o.Namespace) {
		if !guards(o, pod) {
			continue
		}
		if pods = append(pods, pod); object.Ready(pod) {
			status.CurrentHealthy++
		}
	}
	expected, desired, ok := c.demand(spec, pods)
	status.ExpectedPods, status.DesiredHealthy = int32(expected), int32(desired)
	if ok && expected > 0 {
		status.DisruptionsAllowed = max(0, status.CurrentHealthy-status.DesiredHealthy)
	}
	return status
}

// demand returns how many pods a budget expects, and how many must be healthy. If
// that cannot be told, the budget allows no disruption.
func (c *Cluster) demand(spec *policyv1.PodDisruptionBudgetSpec, pods object.World) (expected, desired int, ok bool) {
	if least := spec.MinAvailable; least != nil && least.Type == intstr.Int {
		return len(pods), least.IntValue(), true
	}
	expected, ok = c.expectedScale(pods)
	if spec.MaxUnavailable != nil {
		unavailable, err := intstr.GetScaledValueFromIntOrPercent(spec.MaxUnavailable, expected, true)
		return expected, max(0, expected-unavailable), ok && err == nil
	}
	desired, err := intstr.GetScaledValueFromIntOrPercent(spec.MinAvailable, expected, true)
	return expected, desired, ok && err == nil
}

// expectedScale adds up the replicas of the pods' controllers: a Deployment's, or
// else the ReplicaSet's own, also under a Rollout. It fails for a pod that has
// outlived its ReplicaSet.
func (c *Cluster) expectedScale(pods object.World) (total int, ok bool) {
	var counted object.World
	for _, pod := range pods {
		if pod.Owner() == nil {
			continue
		}
		controller := c.World.OwnerOf(pod)
		if controller == nil || controller.Kind != object.ReplicaSet {
			return 0, false
		}
		if above := c.World.OwnerOf(controller); above != nil && above.Kind == object.Deployment {
			controller = above
		}
		if !slices.Contains(counted, controller) {
			replicas, _, _ := workloadOf(controller)
			counted, total = append(counted, controller), total+int(replicas)
		}
	}
	return total, true
}
