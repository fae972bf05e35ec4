package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// selects reports whether a Service selects some pods, once it is pinned to them.
func selects(service *corev1.Service, pods labels.Set) bool {
	return labels.SelectorFromValidatedSet(unpinned(service)).Matches(pods)
}

func unpinned(service *corev1.Service) labels.Set {
	selector := maps.Clone(service.Spec.Selector)
	delete(selector, v1alpha1.HashLabel)
	return selector
}

// services returns those that the Rollout names or that select its pods, by name.
func (s *subject) services() (services []*corev1.Service) {
	for _, ref := range s.Named {
		if item, _ := s.Find(ref); ref.Kind == kinds.Service.Name() {
			services = append(services, item.Object.(*corev1.Service))
		}
	}
	pods := s.podLabels()
	for key, value := range pods {
		for _, service := range s.routes.services[label{s.Rollout.Namespace, key, value}] {
			if selects(service, pods) {
				services = append(services, service)
			}
		}
	}
	slices.SortFunc(services, func(a, b *corev1.Service) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(services)
}

// openServices returns those that select the pods of every revision.
func (s *subject) openServices() []*corev1.Service {
	return slices.DeleteFunc(s.services(), func(service *corev1.Service) bool {
		return slices.Contains(s.laneServices(), service.Name) || len(service.Spec.Selector) == 0 || !selects(service, s.podLabels())
	})
}

// laneServices returns the names of the Services that the Rollout pins to a revision.
func (s *subject) laneServices() []string {
	var names []string
	if spec := s.Rollout.Spec.Strategy.BlueGreen; spec != nil {
		names = append(names, spec.ActiveService, spec.PreviewService)
	}
	if spec := s.Rollout.Spec.Strategy.Canary; spec != nil {
		names = append(names, spec.StableService, spec.CanaryService)
		if spec.PingPong != nil {
			names = append(names, spec.PingPong.PingService, spec.PingPong.PongService)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (s *subject) names(object patch.Ref) bool {
	return slices.ContainsFunc(s.Named, func(ref patch.Ref) bool {
		return ref.Kind == object.Kind && ref.Namespace == object.Namespace && ref.Name == object.Name
	})
}

// missingPorts finds the routes to a port that one of the Rollout's Services
// lacks: either in the objects that the Rollout names, or in all others.
func (s *subject) missingPorts(inNamed bool) (problems []traffic.Problem) {
	for _, service := range s.services() {
		for _, b := range s.routes.backends[kinds.Service.Ref(service)] {
			b.byTargetPort = b.byTargetPort || b.object.Kind == kinds.Ingress.Name() && s.Routing().Nginx != nil && s.names(b.object)
			if lacksPort(service, &b) && s.names(b.object) == inNamed {
				problems = append(problems, portProblem(b, service))
			}
		}
	}
	return problems
}

// lacksPort is false of a Service without ports, such as a headless one, which passes any.
func lacksPort(service *corev1.Service, b *backend) bool {
	return b.port != intstr.IntOrString{} && len(service.Spec.Ports) > 0 && !slices.ContainsFunc(service.Spec.Ports, func(have corev1.ServicePort) bool {
		return b.port == intstr.FromInt32(have.Port) || b.port == intstr.FromString(have.Name) || b.byTargetPort && b.port == have.TargetPort
	})
}

func portProblem(b backend, service *corev1.Service) traffic.Problem {
	var have []string
	for _, p := range service.Spec.Ports {
		have = append(have, strings.TrimSpace(fmt.Sprintf("%s %d", p.Name, p.Port)))
	}
	return traffic.Problem{
		Object: b.object, Field: cmp.Or(b.portField, b.field+".port"),
		Detail: fmt.Sprintf("Service %s has no port %s (it has %s), so the requests sent there would fail", service.Name, &b.port, strings.Join(have, ", ")),
		Fix:    "name a port of the Service, not of the container, or add this one to the Service",
	}
}

// bypasses warns of the routes that go round the lanes of a Rollout with a
// router, once for each object.
func (s *subject) bypasses() (problems []traffic.Problem) {
	if canary := s.Rollout.Spec.Strategy.Canary; canary == nil || canary.TrafficRouting == nil {
		return nil
	}
	fix := "send it to the stable Service, or give it both lanes and name it in the Rollout"
	if _, hasSubsets := s.DestinationRule(); hasSubsets {
		fix = "send it to the stable subset, or give it both subsets and name it in the Rollout"
	}
	warned := map[patch.Ref]bool{}
	for _, service := range s.openServices() {
		for _, b := range s.routes.backends[kinds.Service.Ref(service)] {
			if !b.reachesAll() || warned[b.object] {
				continue
			}
			warned[b.object] = true
			problems = append(problems, traffic.Problem{
				Object: b.object, Field: b.field, Fix: fix,
				Detail: fmt.Sprintf("sends to all of Service %s, so it reaches the pods of every revision of Rollout %s, outside the steps and after an abort", service.Name, s.Rollout.Name),
			})
		}
	}
	return problems
}
