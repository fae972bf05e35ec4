package subsets

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/trafficshift/trafficshift/internal/kube/edit"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/marks"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

func (s *set) readService(service Service) {
	object := service.Object
	s.guards = append(s.guards, s.guardOf(service))
	if object == nil {
		s.lanes = append(s.lanes, traffic.Lane{ID: traffic.LaneID{Service: service.Name}, Role: service.Role, Missing: true})
		return
	}
	id, selector := traffic.LaneID{Service: object.Name}, object.Spec.Selector
	s.checkSelector(kinds.Service, object, func() string { return "spec.selector" }, selector)
	s.checkOwner(kinds.Service, object, id, marks.ManagedBy, object.Annotations[marks.ManagedBy])
	lane := traffic.Lane{
		ID: id, Role: service.Role, Hash: s.hashIn(selector), Selector: unpinned(selector, s.config.HashLabel),
		ResourceVersion: object.ResourceVersion, Created: object.CreationTimestamp.Time, Alternates: service.Alternates,
	}
	if len(lane.Selector) == 0 && s.config.PodLabels != nil {
		s.problems = append(s.problems, traffic.Problem{
			Object: kinds.Service.Ref(object), Field: "spec.selector",
			Detail: "has no label besides a revision's hash, and a Service with no selector follows no pods",
			Fix:    "add a label of the pod template",
		})
	}
	s.lanes = append(s.lanes, lane)
}

func (s *set) guardOf(service Service) patch.Guard {
	if service.Object == nil {
		return patch.Guard{Object: kinds.Service.Named(s.config.Owner.Namespace, service.Name)}
	}
	return kinds.Service.Guard(service.Object)
}

func (s *set) writeService(service *corev1.Service, moves []traffic.LaneMove) []patch.Write {
	move := moveOf(moves, traffic.LaneID{Service: service.Name})
	selector := service.Spec.Selector
	claimed, pinned := service.Annotations[marks.ManagedBy] != "", s.hashIn(selector) != ""
	if move == nil && (claimed || !pinned) {
		return nil
	}
	var p edit.Patch
	var events []patch.Event
	reason := "record who owns Service " + service.Name
	if move != nil {
		if reason = move.Reason; len(selector) > 0 {
			p.Test("/spec/selector", selector)
		}
		p.Map("/spec/selector", selector, s.pointed(selector, move))
		if !pinned && (claimed || move.Repair) {
			events = marks.Drift(kinds.Service, service, "selector", s.config.FieldManager)
		}
		if was, is := s.hashIn(selector), s.hashIn(s.pointed(selector, move)); was != is {
			events = append(events, edit.Normal(patch.ReasonSwitchService, "Switched selector for service '"+service.Name+"' from '"+was+"' to '"+is+"'"))
		}
	}
	p.Map("/metadata/annotations", service.Annotations, s.withInstance(edit.With(service.Annotations, marks.ManagedBy, s.owner)))
	return []patch.Write{p.WriteFor(move != nil && move.Retreat, kinds.Service, service, reason, events...)}
}
