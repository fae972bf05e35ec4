package kube

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/trafficshift/trafficshift/sim/object"
)

// admitToQuotas refuses a new object for which a ResourceQuota has no room.
func (c *Cluster) admitToQuotas(o *object.Object) error {
	for _, q := range c.World.In(object.ResourceQuota, o.Namespace) {
		quota := object.As[corev1.ResourceQuota](q)
		if scoped(quota) {
			continue
		}
		if err := cmp.Or(unspecified(quota, object.As[corev1.Pod](o)), c.exceeded(quota, o)); err != nil {
			return denial{apierrors.NewForbidden(object.TypeOf(o.Kind).GroupResource(), o.Name, err)}
		}
	}
	return nil
}

// scoped reports whether a quota is for some pods only. Such a one is ignored.
func scoped(quota *corev1.ResourceQuota) bool {
	return len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil
}

// unspecified refuses a pod, which may be nil, with a container that does not say
// how much it needs of the cpu or memory that a quota limits.
func unspecified(quota *corev1.ResourceQuota, pod *corev1.Pod) error {
	if pod == nil || pod.Spec.Resources != nil {
		return nil
	}
	var missing []string
	for _, name := range []corev1.ResourceName{
		corev1.ResourceCPU, corev1.ResourceLimitsCPU, corev1.ResourceLimitsMemory,
		corev1.ResourceMemory, corev1.ResourceRequestsCPU, corev1.ResourceRequestsMemory,
	} {
		if _, limited := quota.Spec.Hard[name]; !limited {
			continue
		}
		var silent []string
		for _, container := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
			if _, ok := computeUsage(container.Resources)[name]; !ok {
				silent = append(silent, container.Name)
			}
		}
		if slices.Sort(silent); silent != nil {
			missing = append(missing, fmt.Sprintf("%s for: %s", name, strings.Join(silent, ",")))
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("failed quota: %s: must specify %s", quota.Name, strings.Join(missing, "; "))
}

func (c *Cluster) exceeded(quota *corev1.ResourceQuota, o *object.Object) error {
	requested, used := c.usage(o), c.used(quota, c.World.In(o.Kind, o.Namespace))
	over := slices.DeleteFunc(slices.Sorted(maps.Keys(quota.Spec.Hard)), func(name corev1.ResourceName) bool {
		more, total := requested[name], used[name].DeepCopy()
		total.Add(more)
		return more.IsZero() || total.Cmp(quota.Spec.Hard[name]) <= 0
	})
	if len(over) == 0 {
		return nil
	}
	show := func(list corev1.ResourceList) string {
		pairs := make([]string, len(over))
		for i, name := range over {
			pairs[i] = string(name) + "=" + list.Name(name, resource.DecimalSI).String()
		}
		return strings.Join(pairs, ",")
	}
	return fmt.Errorf("exceeded quota: %s, requested: %s, used: %s, limited: %s", quota.Name, show(requested), show(used), show(quota.Spec.Hard))
}

// used returns what some objects take of each resource that a quota limits.
func (c *Cluster) used(quota *corev1.ResourceQuota, objects object.World) corev1.ResourceList {
	used := corev1.ResourceList{}
	for name := range quota.Spec.Hard {
		var total resource.Quantity
		for _, o := range objects {
			if o.Namespace != quota.Namespace {
				continue
			}
			if amount, ok := c.usage(o)[name]; ok {
				total.Add(amount)
			}
		}
		used[name] = total
	}
	return used
}

// reportQuotas is the quota controller. Admission does not wait for it.
func (c *Cluster) reportQuotas() {
	for _, o := range c.World.All(object.ResourceQuota) {
		quota := object.As[corev1.ResourceQuota](o)
		if scoped(quota) {
			continue
		}
		if status := (corev1.ResourceQuotaStatus{Hard: quota.Spec.Hard, Used: c.used(quota, c.World)}); !equality.Semantic.DeepEqual(status, quota.Status) {
			next := o.Copy()
			object.As[corev1.ResourceQuota](next).Status = status
			c.store(next)
		}
	}
}
