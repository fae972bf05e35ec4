package alb

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Gate is a hand-written readiness gate. It turns true while its Service
// selects the pod and the pod is healthy in that target group.
type Gate struct {
	Ingress, Service, Port string
}

const gatePrefix = "target-health.alb.ingress.k8s.aws/"

// String returns the gate's conditionType.
func (g Gate) String() string { return gatePrefix + g.Ingress + "_" + g.Service + "_" + g.Port }

// ParseGate reads a readiness gate that names a target group.
func ParseGate(gate corev1.PodReadinessGate) (Gate, bool) {
	name, ok := strings.CutPrefix(string(gate.ConditionType), gatePrefix)
	if !ok || strings.Count(name, "_") != 2 {
		return Gate{}, false
	}
	parts := strings.Split(name, "_")
	return Gate{parts[0], parts[1], parts[2]}, true
}

// Targets reports whether a gate's target group exists, or will once the
// action is written. If not, the gate can never pass.
func (r *Router) Targets(gate Gate) bool {
	for _, in := range r.ingresses {
		if in.Name != gate.Ingress {
			continue
		}
		if k := r.laneOf(gate.Service); k >= 0 && r.routing.Routes[in.route].Weights[k] < 0 && gate.Port == strconv.Itoa(int(r.config.Port)) {
			return true
		}
		for _, backend := range backends(in.Ingress) {
			if slices.ContainsFunc(r.targetsOf(in.Ingress, backend), func(t target) bool { return t.service == gate.Service && t.port == gate.Port }) {
				return true
			}
		}
	}
	return false
}
