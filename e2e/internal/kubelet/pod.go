package kubelet

import (
	"cmp"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// versionOf names a pod as timelines do. The name depends on the pod's owners,
// whose watches may lag behind the pod's.
func versionOf(w object.World, o *object.Object) (name string, known bool) {
	pod := &dataplane.Pod{Image: object.Image(&object.As[corev1.Pod](o).Spec), Set: w.OwnerOf(o)}
	if pod.Set == nil {
		return sim.VersionName(pod), !hasWatchedOwner(o)
	}
	pod.Owner = w.OwnerOf(pod.Set)
	return sim.VersionName(pod), pod.Owner != nil || !hasWatchedOwner(pod.Set)
}

func hasWatchedOwner(o *object.Object) bool {
	return o.Owner() != nil && object.TypeOf(o.Owner().Kind) != nil
}

// portsOf returns the ports that a pod declares or that a Service may send to.
func portsOf(pod *corev1.Pod, services object.World) []uint16 {
	var ports []uint16
	for _, container := range pod.Spec.Containers {
		for _, port := range container.Ports {
			ports = append(ports, uint16(port.ContainerPort))
		}
	}
	for _, service := range services {
		for _, port := range object.As[corev1.Service](service).Spec.Ports {
			ports = append(ports, uint16(cmp.Or(port.TargetPort.IntVal, port.Port)))
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// statusOf returns the status of a running pod. A condition that is as it was
// keeps its time, from which minReadySeconds is counted.
func statusOf(pod *corev1.Pod, address netip.Addr, up, passGates bool) corev1.PodStatus {
	status := *pod.Status.DeepCopy()
	status.Phase, status.PodIP, status.PodIPs = corev1.PodRunning, address.String(), []corev1.PodIP{{IP: address.String()}}
	set := func(name corev1.PodConditionType, value bool) {
		condition := corev1.PodCondition{Type: name, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Now()}
		if value {
			condition.Status = corev1.ConditionTrue
		}
		if i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == name }); i < 0 {
			status.Conditions = append(status.Conditions, condition)
		} else if status.Conditions[i].Status != condition.Status {
			status.Conditions[i] = condition
		}
	}
	for _, gate := range pod.Spec.ReadinessGates {
		set(gate.ConditionType, passGates)
	}
	set(corev1.ContainersReady, up)
	set(corev1.PodReady, up && (passGates || len(pod.Spec.ReadinessGates) == 0))
	return status
}
