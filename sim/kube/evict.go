package kube

import (
	"fmt"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/object"
)

// evict deletes a pod if the status of its disruption budget allows that.
func (c *Cluster) evict(pod *object.Object, options *metav1.DeleteOptions) error {
	if pod.Kind != object.Pod {
		return NotFound(pod.Key)
	}
	budgets := c.budgetsOf(pod)
	switch {
	case len(budgets) == 0 || pod.Terminating() || object.As[corev1.Pod](pod).Status.Phase != corev1.PodRunning:
		return c.delete(pod, options)
	case len(budgets) > 1:
		return denial{&apierrors.StatusError{ErrStatus: metav1.Status{
			Status: metav1.StatusFailure, Code: http.StatusInternalServerError,
			Message: "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.",
		}}}
	}
	budget := object.As[policyv1.PodDisruptionBudget](budgets[0])
	switch status := &budget.Status; {
	case !object.Ready(pod) && sparesUnready(budget):
		return c.delete(pod, options)
	case status.ObservedGeneration < budget.Generation:
		return overBudget(10, "The disruption budget %s is still being processed by the server.", budget.Name)
	case status.DisruptionsAllowed <= 0:
		return overBudget(0, "The disruption budget %s needs %d healthy pods and has %d currently", budget.Name, status.DesiredHealthy, status.CurrentHealthy)
	}
	if err := c.delete(pod, options); err != nil {
		return err
	}
	// The server itself takes the disruption, so that evictions cannot outrun the next count.
	spent := budgets[0].Copy()
	spent.Computed = nil
	object.As[policyv1.PodDisruptionBudget](spent).Status.DisruptionsAllowed--
	c.store(spent)
	return nil
}

func (c *Cluster) budgetsOf(pod *object.Object) (budgets object.World) {
	for _, budget := range c.World.In(object.PodDisruptionBudget, pod.Namespace) {
		if guards(budget, pod) {
			budgets = append(budgets, budget)
		}
	}
	return budgets
}

// sparesUnready reports whether a pod that is not ready may go without using up a disruption.
func sparesUnready(budget *policyv1.PodDisruptionBudget) bool {
	return ptr.Deref(budget.Spec.UnhealthyPodEvictionPolicy, policyv1.IfHealthyBudget) == policyv1.AlwaysAllow ||
		budget.Status.DesiredHealthy > 0 && budget.Status.CurrentHealthy >= budget.Status.DesiredHealthy
}

func overBudget(retryAfterSeconds int, format string, args ...any) error {
	err := apierrors.NewTooManyRequests("Cannot evict pod as it would violate the pod's disruption budget.", retryAfterSeconds)
	err.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: policyv1.DisruptionBudgetCause, Message: fmt.Sprintf(format, args...)}}
	return denial{err}
}
