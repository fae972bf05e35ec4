package rollout

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/internal/gates"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/traffic"
)

// gatesFor returns the template's readiness gates for pods on one side: a pod
// that is never in the other side's target group could not pass its gate.
func (o *observed) gatesFor(s side) []corev1.PodReadinessGate {
	if o.canary.PingPong == nil {
		return o.template.Spec.ReadinessGates
	}
	return gates.Without(o.template.Spec.ReadinessGates, o.serviceOf(s.other()))
}

// changesSides reports whether the current ReplicaSet is an old one that has
// the other side's gates. A pod's gates are fixed, so its pods must go first.
func (p *position) changesSides() bool {
	return p.canary.PingPong != nil && p.current != nil && p.updating() && !p.invalid() &&
		gates.Has(p.current.Spec.Template.Spec.ReadinessGates, p.serviceOf(p.currentSide().other()))
}

// validateGates refuses readiness gates that can never pass.
func (o *observed) validateGates(router *alb.Router) (problems []traffic.Problem) {
	all := o.template.Spec.ReadinessGates
	for i, readiness := range all {
		gate, ok := gates.Parse(readiness)
		if !ok || !slices.Contains(ingressNames(o.alb()), gate.Ingress) {
			continue
		}
		problem := o.templateProblem(fmt.Sprintf("template.spec.readinessGates[%d]", i))
		service := store.Get[*corev1.Service](o.objects, kinds.Service, o.Namespace, gate.Service)
		paired := o.canary.PingPong != nil
		switch {
		case !router.Targets(gate.Ingress, gate.Service, gate.Port):
			problem.Detail = fmt.Sprintf("Ingress %q sends nothing to Service %q on port %s, so the gate can never pass", gate.Ingress, gate.Service, gate.Port)
			problem.Fix = "name a target group as INGRESS_SERVICE_PORT (an action's name is none), or give that Service a path with a real port"
		case paired && (gate.Service == o.serviceOf(ping) || gate.Service == o.serviceOf(pong)):
			if gates.Has(all, o.serviceOf(ping)) && gates.Has(all, o.serviceOf(pong)) {
				continue
			}
			problem.Detail = fmt.Sprintf("only Service %q of the pingPong pair has a gate, so every other update would have none", gate.Service)
			problem.Fix = "name " + bothGates(gate, o.serviceOf(ping), o.serviceOf(pong))
		case paired && (gate.Service == o.canary.StableService || gate.Service == o.canary.CanaryService):
			problem.Detail = fmt.Sprintf("Service %q selects a pod only once it is ready, so its gate can never pass", gate.Service)
			problem.Fix = "in its place, name " + bothGates(gate, o.serviceOf(ping), o.serviceOf(pong))
		case gate.Service == o.canary.StableService:
			problem.Detail = fmt.Sprintf("Service %q selects a pod only once it is ready, so its gate can never pass", gate.Service)
			problem.Fix = o.pingPongEdit(gate)
		case gate.Service == o.canary.CanaryService && o.canary.DynamicStableScale:
			problem.Detail = fmt.Sprintf("with dynamicStableScale an abort needs new stable pods, which could never pass the gate of Service %q", gate.Service)
			problem.Fix = o.pingPongEdit(gate)
		case gate.Service != o.canary.CanaryService && !selectsAll(service, o.template.Labels):
			problem.Detail = fmt.Sprintf("Service %q does not exist or does not select every revision's pods, so its gate can never pass", gate.Service)
			problem.Fix = "give it a selector with labels of the pod template only"
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}

func (o *observed) pingPongEdit(gate gates.Gate) string {
	stable, canary := o.canary.StableService, o.canary.CanaryService
	return fmt.Sprintf("replace stableService and canaryService with pingPong: {pingService: %s, pongService: %s}, set alb.rootService: %s, and name %s",
		stable, canary, cmp.Or(o.alb().RootService, stable), bothGates(gate, stable, canary))
}

func bothGates(like gates.Gate, a, b string) string {
	first, second := like, like
	first.Service, second.Service = a, b
	return fmt.Sprintf("both the gates %s and %s", first, second)
}

func selectsAll(service *corev1.Service, podLabels map[string]string) bool {
	return service != nil && len(service.Spec.Selector) > 0 && labels.ValidatedSetSelector(service.Spec.Selector).Matches(labels.Set(podLabels))
}
