package kube

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/sim/dataplane"
	"github.com/trafficshift/trafficshift/sim/object"
)

// registration is how long a target takes to turn healthy.
const registration = time.Second

const (
	// A hand-written gate ends in INGRESS_SERVICE_PORT, or in anyGroup.
	writtenGate = "target-health.alb.ingress.k8s.aws/"
	anyGroup    = "load-balancer-any-tg-ready"
	// An injected gate ends in a name that only the load balancer controller
	// knows. Here that is INGRESS_SERVICE.
	injectedGate = "target-health.elbv2.k8s.aws/"
	injectLabel  = "elbv2.k8s.aws/pod-readiness-gate-inject"
)

// register returns a pod's targets. It joins a group once its containers are up,
// and stays for as long as it is selected.
func (c *Cluster) register(pod *object.Object, up bool, groups []dataplane.TargetGroup) []object.Target {
	var targets []object.Target
	for _, group := range groups {
		if !group.Selects(pod.Meta) {
			continue
		}
		target := object.Target{Ingress: group.Ingress, Service: group.Service, Since: c.Now}
		if i := slices.IndexFunc(pod.Targets, group.Holds); i >= 0 {
			target = pod.Targets[i]
		} else if !up {
			continue
		}
		target.Healthy = c.reached(target.Since.Add(registration))
		targets = append(targets, target)
	}
	return targets
}

// injectGates is the load balancer controller's webhook: in a namespace that
// asks for it, a new pod gets a gate for each target group that selects it.
func (c *Cluster) injectGates(pod *corev1.Pod) {
	namespace := c.World.Get(object.Key{Kind: object.Namespace, Name: pod.Namespace})
	if namespace == nil || namespace.Meta.Labels[injectLabel] != "enabled" {
		return
	}
	var gates []corev1.PodReadinessGate
	for _, group := range dataplane.TargetGroups(c.World) {
		if group.Selects(&pod.ObjectMeta) {
			gates = append(gates, corev1.PodReadinessGate{ConditionType: corev1.PodConditionType(injectedGate + group.Ingress + "_" + group.Service)})
		}
	}
	if gates == nil {
		return
	}
	for _, gate := range pod.Spec.ReadinessGates {
		if !strings.HasPrefix(string(gate.ConditionType), writtenGate) {
			gates = append(gates, gate)
		}
	}
	pod.Spec.ReadinessGates = gates
}

func (c *Cluster) gatePassed(pod *corev1.Pod, gate corev1.PodConditionType, targets []object.Target, groups []dataplane.TargetGroup) bool {
	unchanged := object.PodCondition(pod, gate) != nil
	name, written := strings.CutPrefix(string(gate), writtenGate)
	name, injected := strings.CutPrefix(name, injectedGate)
	switch {
	case !written && !injected:
		return unchanged || c.PassOtherGates
	case name == anyGroup:
		return slices.ContainsFunc(targets, func(t object.Target) bool { return t.Healthy })
	}
	ingress, rest, _ := strings.Cut(name, "_")
	service, _, hasPort := strings.Cut(rest, "_")
	i := slices.IndexFunc(groups, func(g dataplane.TargetGroup) bool {
		return g.Namespace == pod.Namespace && g.Ingress == ingress && g.Service == service && hasPort == written
	})
	switch {
	case i < 0:
		return unchanged || injected // a deleted group releases its injected gates
	case !groups[i].Selects(&pod.ObjectMeta):
		return unchanged
	}
	j := slices.IndexFunc(targets, groups[i].Holds)
	return j >= 0 && (targets[j].Healthy || unchanged)
}
