package lint

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/gateway"
	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// mixedRevisions warns of the ways in which a blue-green Rollout's callers meet both revisions.
func (s *subject) mixedRevisions() (problems []traffic.Problem) {
	spec := s.Rollout.Spec.Strategy.BlueGreen
	if spec == nil {
		return nil
	}
	item, _ := s.Find(kinds.Service.Named(s.Rollout.Namespace, spec.ActiveService))
	active, found := item.Object.(*corev1.Service)
	if !found {
		return nil
	}
	registers := func(b router.Balancer) bool {
		return b.Registers(active.Namespace, s.podLabels(), around{s.Inventory, active, s.routes.backends[item.Ref()]})
	}
	if registers(alb.Provider{}) || registers(gateway.Provider{}) {
		problems = append(problems, traffic.Problem{
			Object: inventory.RefOf(s.Rollout), Field: "spec.strategy.blueGreen.activeService",
			Detail: fmt.Sprintf("Service %s may be behind a load balancer with which pods must register, so at a switch it selects both revisions until the new pods have", active.Name),
			Fix:    "if the two must never answer side by side, use a canary with pingPong",
		})
	}
	for _, service := range s.openServices() {
		// One for another port is for metrics, and a headless one for finding peers.
		if service.Spec.ClusterIP != corev1.ClusterIPNone && sharesPort(service, active) || slices.ContainsFunc(s.routes.backends[kinds.Service.Ref(service)], backend.reachesAll) {
			problems = append(problems, traffic.Problem{
				Object: kinds.Service.Ref(service), Field: "spec.selector",
				Detail: fmt.Sprintf("selects the pods of every revision of Rollout %s, so its callers reach the preview before it is promoted", s.Rollout.Name),
				Fix:    "send them to Service " + active.Name + ", or select by a label of activeMetadata",
			})
		}
	}
	return problems
}

func sharesPort(a, b *corev1.Service) bool {
	targetOf := func(p corev1.ServicePort) intstr.IntOrString { return cmp.Or(p.TargetPort, intstr.FromInt32(p.Port)) }
	return slices.ContainsFunc(a.Spec.Ports, func(p corev1.ServicePort) bool {
		return slices.ContainsFunc(b.Spec.Ports, func(q corev1.ServicePort) bool { return targetOf(p) == targetOf(q) })
	})
}

// around lists only one Service, and the routes to it. It implements [router.Objects].
type around struct {
	*inventory.Inventory
	service  *corev1.Service
	backends []backend
}

func (a around) Get(ref patch.Ref) metav1.Object {
	item, _ := a.Find(ref)
	return item.Object
}

func (a around) List(kind patch.Ref) (objects []metav1.Object) {
	if kind.Kind == kinds.Service.Name() {
		return []metav1.Object{a.service}
	}
	for _, b := range a.backends {
		// The planner takes an Ingress with no class for an ALB's to be safe, which is no ground for a warning.
		in, isIngress := a.Get(b.object).(*networkingv1.Ingress)
		if b.object.Kind == kind.Kind && (!isIngress || in.Spec.IngressClassName != nil || len(in.Annotations) > 0) {
			objects = append(objects, a.Get(b.object))
		}
	}
	return objects
}
