package subsets

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/mesh"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func (s *set) readArmService(arm *ArmCopy) {
	if arm.Service == nil && s.model(arm) == nil {
		return
	}
	lane := traffic.Lane{ID: arm.ID, Role: arm.Role, Missing: arm.Service == nil || len(arm.DestinationRules) < len(arm.modelRules())}
	guard := patch.Guard{Object: kinds.Service.Named(s.config.Owner.Namespace, arm.ID.Service)}
	if arm.Service != nil {
		lane.Hash, lane.ResourceVersion, guard = s.hashIn(arm.Service.Spec.Selector), arm.Service.ResourceVersion, kinds.Service.Guard(arm.Service)
	}
	s.lanes, s.guards = append(s.lanes, lane), append(s.guards, guard)
}

func (s *set) model(arm *ArmCopy) *corev1.Service {
	for _, service := range s.config.Services {
		if service.Object != nil && service.Object.Name == arm.Like.Service {
			return service.Object
		}
	}
	return nil
}

// writeArmService makes, updates or removes an arm's Service and its rules.
// The Service comes first and goes last, so no rule is ever left without one.
func (s *set) writeArmService(arm *ArmCopy, moves []traffic.LaneMove) (writes []patch.Write) {
	move, model := moveOf(moves, arm.ID), s.model(arm)
	if move != nil && move.Remove {
		for _, rule := range arm.DestinationRules {
			writes = append(writes, edit.Delete(mesh.DestinationRule, rule, move.Reason))
		}
		return append(writes, edit.Delete(kinds.Service, arm.Service, move.Reason))
	}
	if model == nil || move == nil && arm.Service == nil {
		return nil
	}
	var hash string
	reason := "keep " + arm.ID.String() + " in step with " + arm.Like.String()
	if move != nil {
		hash, reason = move.Hash, move.Reason
	} else {
		hash = s.hashIn(arm.Service.Spec.Selector)
	}
	if want := s.armService(arm, model, hash); arm.Service == nil {
		writes = append(writes, edit.Create(kinds.Service, want, reason))
	} else if p := updateService(arm.Service, want); !p.Empty() {
		writes = append(writes, p.Write(kinds.Service, arm.Service, reason))
	}
	return append(writes, s.writeArmRules(arm)...)
}

func (s *set) armService(arm *ArmCopy, model *corev1.Service, hash string) *corev1.Service {
	service := &corev1.Service{
		TypeMeta:   kinds.Service.TypeMeta(),
		ObjectMeta: metav1.ObjectMeta{Namespace: model.Namespace, Name: arm.ID.Service, OwnerReferences: []metav1.OwnerReference{arm.Controller}},
		Spec:       corev1.ServiceSpec{Selector: s.armSelector(arm, model.Spec.Selector, hash), Ports: withoutNodePorts(model.Spec.Ports)},
	}
	// A load balancer of its own would cost money and serve nobody.
	if model.Spec.Type == corev1.ServiceTypeNodePort || model.Spec.Type == corev1.ServiceTypeLoadBalancer {
		service.Spec.Type = corev1.ServiceTypeNodePort
	}
	if arm.Bare {
		// Without this, a load balancer would look for node ports that are not there.
		service.Annotations = maps.Clone(model.Annotations)
		maps.DeleteFunc(service.Annotations, func(key, _ string) bool { return !strings.HasSuffix(key, "/target-type") })
		return service
	}
	service.Labels, service.Annotations = inherited(model.Labels), inherited(model.Annotations)
	spec := &service.Spec
	spec.SessionAffinity, spec.SessionAffinityConfig = model.Spec.SessionAffinity, model.Spec.SessionAffinityConfig
	spec.InternalTrafficPolicy, spec.TrafficDistribution = model.Spec.InternalTrafficPolicy, model.Spec.TrafficDistribution
	spec.IPFamilies, spec.IPFamilyPolicy = model.Spec.IPFamilies, model.Spec.IPFamilyPolicy
	if model.Spec.ClusterIP == corev1.ClusterIPNone {
		spec.ClusterIP = corev1.ClusterIPNone
	}
	return service
}

// inherited leaves out what would make another tool claim or publish the copy,
// and what one has reported about the original.
func inherited(metadata map[string]string) map[string]string {
	metadata = maps.Clone(metadata)
	maps.DeleteFunc(metadata, func(key, _ string) bool {
		domain, _, _ := strings.Cut(key, "/")
		return asksForLoadBalancer(key) || strings.HasSuffix(key, "status") || slices.ContainsFunc([]string{"trafficshift", "argoproj.io", "kubectl.kubernetes.io", "helm.sh", "fluxcd.io", "external-dns.alpha.kubernetes.io"},
			func(tool string) bool { return strings.HasSuffix(domain, tool) })
	})
	return metadata
}

// asksForLoadBalancer is true of the annotations by which a Service of any type
// can get a load balancer, which may be public, or claim the original's.
func asksForLoadBalancer(key string) bool {
	return strings.HasPrefix(key, "service.beta.kubernetes.io/") || key == "cloud.google.com/neg"
}

func withoutNodePorts(ports []corev1.ServicePort) []corev1.ServicePort {
	ports = slices.Clone(ports)
	for i := range ports {
		ports[i].NodePort = 0
	}
	return ports
}

// updateService leaves the metadata, which other controllers may now write, but
// for what asks for a load balancer.
func updateService(have, want *corev1.Service) (p edit.Patch) {
	annotations := maps.Clone(have.Annotations)
	maps.DeleteFunc(annotations, func(key, _ string) bool { return asksForLoadBalancer(key) })
	p.Map("/metadata/annotations", have.Annotations, annotations)
	p.Map("/spec/selector", have.Spec.Selector, want.Spec.Selector)
	if !edit.SameJSON(withoutNodePorts(have.Spec.Ports), want.Spec.Ports) {
		p.Set("/spec/ports", want.Spec.Ports)
	}
	return p
}
