package snapshot

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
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

// IsGatedBy reports whether the template's pods turn ready only while a Service
// selects them.
func (s *Snapshot) IsGatedBy(service string) bool {
	return service != "" && slices.ContainsFunc(s.Template.Spec.ReadinessGates, func(gate corev1.PodReadinessGate) bool { return s.gateService(gate) == service })
}

// WithoutGates returns a copy of some readiness gates, less those that only
// the pods behind some Services can pass.
func (s Source) WithoutGates(gates []corev1.PodReadinessGate, services ...string) []corev1.PodReadinessGate {
	return slices.DeleteFunc(slices.Clone(gates), func(gate corev1.PodReadinessGate) bool {
		service := s.gateService(gate)
		return service != "" && slices.Contains(services, service)
	})
}
