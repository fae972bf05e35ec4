package snapshot

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/traffic"
)

// gateService returns the Service that must select a pod for a gate to pass,
// or "". It asks every provider, so that a ReplicaSet is still recognised when
// its router has left the spec.
func (s Source) gateService(gate corev1.PodReadinessGate) string {
	for _, provider := range s.Providers {
		if read := provider.Describe().GateService; read != nil {
			if service := read(gate); service != "" {
				return service
			}
		}
	}
	return ""
}

// GatesOf returns the template's readiness gates that pass only while a Service selects the pod.
func (s *Snapshot) GatesOf(service string) []corev1.PodReadinessGate {
	return slices.DeleteFunc(slices.Clone(s.Template.Spec.ReadinessGates), func(gate corev1.PodReadinessGate) bool { return service == "" || s.gateService(gate) != service })
}

// IsGatedBy reports whether the template has such a gate.
func (s *Snapshot) IsGatedBy(service string) bool { return len(s.GatesOf(service)) > 0 }

// HasGateOf reports whether a revision's pods start with such a gate.
func (s Source) HasGateOf(rs *ReplicaSet, service string) bool {
	return service != "" && slices.ContainsFunc(rs.Spec.Template.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool { return s.gateService(gate) == service })
}

// WithoutGates returns a copy of some readiness gates, less those that only
// the pods behind some Services can pass.
func (s Source) WithoutGates(gates []corev1.PodReadinessGate, services ...string) []corev1.PodReadinessGate {
	return slices.DeleteFunc(slices.Clone(gates), func(gate corev1.PodReadinessGate) bool {
		service := s.gateService(gate)
		return service != "" && slices.Contains(services, service)
	})
}

// GatedPods returns [traffic.Revision.Gated].
func (s Source) GatedPods(rs *ReplicaSet) (gated []traffic.GatedPod) {
	if len(rs.Pods) == 0 {
		return nil
	}
	var prefixes []string
	for _, provider := range s.Providers {
		if prefix := provider.Describe().GatePrefix; prefix != "" {
			prefixes = append(prefixes, prefix)
		}
	}
	for _, pod := range rs.Pods {
		isClosed := func(gate corev1.PodReadinessGate) bool {
			_, passed := trueSince(pod, gate.ConditionType)
			return !passed && slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(string(gate.ConditionType), prefix) })
		}
		if since, runs := trueSince(pod, corev1.ContainersReady); runs && slices.ContainsFunc(pod.Spec.ReadinessGates, isClosed) {
			gated = append(gated, traffic.GatedPod{Name: pod.Name, Created: pod.CreationTimestamp.Time, Since: since})
		}
	}
	return gated
}
