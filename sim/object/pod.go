package object

import (
	corev1 "k8s.io/api/core/v1"
)

// Image returns the first container's image, by which versions are told apart.
func Image(spec *corev1.PodSpec) string {
	if len(spec.Containers) == 0 {
		return ""
	}
	return spec.Containers[0].Image
}

// PodCondition returns a pod's condition if it is true, and otherwise nil.
func PodCondition(pod *corev1.Pod, name corev1.PodConditionType) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if c := &pod.Status.Conditions[i]; c.Type == name && c.Status == corev1.ConditionTrue {
			return c
		}
	}
	return nil
}

// Ready reports whether a Pod is ready. A terminating one is not, whatever its
// conditions still say.
func Ready(pod *Object) bool {
	return !pod.Terminating() && PodCondition(As[corev1.Pod](pod), corev1.PodReady) != nil
}
