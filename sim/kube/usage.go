package kube

import (
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/trafficshift/trafficshift/sim/object"
)

// usage returns what an object takes of a quota, under every name that a quota
// may have for it. The result must not be changed.
func (c *Cluster) usage(o *object.Object) corev1.ResourceList {
	// A pod is charged until its grace period ends; after that it is a mere object.
	if o.Kind == object.Pod && (!o.Terminating() || !c.reached(o.Meta.DeletionTimestamp.Time)) {
		return object.Derived(o, podUsage)
	}
	usage := countOf(o)
	if o.Kind == object.Service {
		usage[corev1.ResourceServices] = one()
	}
	return usage
}

func one() resource.Quantity { return *resource.NewQuantity(1, resource.DecimalSI) }

func countOf(o *object.Object) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceName("count/" + object.TypeOf(o.Kind).GroupResource().String()): one()}
}

// podUsage is the most that a pod's containers need at once. An init container
// runs beside the sidecars before it, and the main ones beside all sidecars.
func podUsage(o *object.Object) corev1.ResourceList {
	spec := &object.As[corev1.Pod](o).Spec
	usage, running := countOf(o), corev1.ResourceList{}
	usage[corev1.ResourcePods] = one()
	for _, container := range spec.InitContainers {
		now := sum(running, computeUsage(container.Resources))
		if raise(usage, now); ptr.Deref(container.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways {
			running = now
		}
	}
	for _, container := range spec.Containers {
		running = sum(running, computeUsage(container.Resources))
	}
	raise(usage, running)
	if spec.Resources != nil {
		maps.Copy(usage, computeUsage(*spec.Resources))
	}
	return usage
}

// computeUsage names requests and limits as quotas do. A limit without a request
// is the request too.
func computeUsage(resources corev1.ResourceRequirements) corev1.ResourceList {
	usage := corev1.ResourceList{}
	for name, limit := range resources.Limits {
		usage["limits."+name], usage["requests."+name], usage[name] = limit, limit, limit
	}
	for name, request := range resources.Requests {
		usage["requests."+name], usage[name] = request, request
	}
	return usage
}

func sum(a, b corev1.ResourceList) corev1.ResourceList {
	total := a.DeepCopy()
	for name, more := range b {
		amount := total[name]
		amount.Add(more)
		total[name] = amount
	}
	return total
}

func raise(list, floor corev1.ResourceList) {
	for name, least := range floor {
		if least.Cmp(list[name]) > 0 {
			list[name] = least
		}
	}
}
