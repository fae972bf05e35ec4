package kube

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// applyLimitRanges gives a new pod's containers the namespace's default requests
// and limits. A quota would otherwise refuse pods that a real cluster admits.
func (c *Cluster) applyLimitRanges(pod *corev1.Pod) {
	for _, o := range c.World.In(object.LimitRange, pod.Namespace) {
		for _, item := range object.As[corev1.LimitRange](o).Spec.Limits {
			if item.Type == corev1.LimitTypeContainer {
				pod.Spec.InitContainers, pod.Spec.Containers = withDefaults(pod.Spec.InitContainers, &item), withDefaults(pod.Spec.Containers, &item)
			}
		}
	}
}

// withDefaults copies the containers, which a pod shares with its template.
func withDefaults(containers []corev1.Container, item *corev1.LimitRangeItem) []corev1.Container {
	containers = slices.Clone(containers)
	for i := range containers {
		own := &containers[i].Resources
		own.Requests = overlay(item.Min, item.Max, item.Default, item.DefaultRequest, own.Limits, own.Requests)
		own.Limits = overlay(item.Max, item.Default, own.Limits)
	}
	return containers
}

// overlay merges lists, of which later ones win.
func overlay(lists ...corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	for _, list := range lists {
		maps.Copy(merged, list)
	}
	return merged
}
