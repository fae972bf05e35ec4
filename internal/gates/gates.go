// Package gates reads the readiness gates that users write for ALB.
package gates

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const prefix = "target-health.alb.ingress.k8s.aws/"

// Gate turns true while its Service selects the pod and the pod is healthy in
// that target group.
type Gate struct {
	Ingress, Service, Port string
}

// String returns the gate's conditionType.
func (g Gate) String() string { return prefix + g.Ingress + "_" + g.Service + "_" + g.Port }

// Parse reads a readiness gate that names a target group.
func Parse(gate corev1.PodReadinessGate) (Gate, bool) {
	name, ok := strings.CutPrefix(string(gate.ConditionType), prefix)
	if !ok || strings.Count(name, "_") != 2 {
		return Gate{}, false
	}
	parts := strings.Split(name, "_")
	return Gate{parts[0], parts[1], parts[2]}, true
}

// Has reports whether a Service has a gate among some.
func Has(all []corev1.PodReadinessGate, service string) bool {
	return len(Without(all, service)) < len(all)
}

// Without returns a copy of some gates, less those of some Services.
func Without(all []corev1.PodReadinessGate, services ...string) []corev1.PodReadinessGate {
	return slices.DeleteFunc(slices.Clone(all), func(readiness corev1.PodReadinessGate) bool {
		gate, ok := Parse(readiness)
		return ok && slices.Contains(services, gate.Service)
	})
}
