package lint

import (
	"fmt"

	"github.com/trafficshift/trafficshift/internal/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/traffic"
)

// switchedBehindALB warns of the gap that a change of selector leaves in a target group.
func (s *subject) switchedBehindALB() (problems []traffic.Problem) {
	spec := s.Rollout.Spec.Strategy.BlueGreen
	if spec == nil {
		return nil
	}
	for _, lane := range [...]struct{ field, service string }{{"activeService", spec.ActiveService}, {"previewService", spec.PreviewService}} {
		for _, ingress := range s.routes.albs[kinds.Service.Named(s.Rollout.Namespace, lane.service)] {
			problems = append(problems, traffic.Problem{
				Object: inventory.RefOf(s.Rollout),
				Field:  "spec.strategy.blueGreen." + lane.field,
				Detail: fmt.Sprintf("Ingress %s sends to Service %s; behind an ALB, each switch empties its target group until the new pods have registered", ingress, lane.service),
				Fix:    "use a canary with pingPong, which registers the pods first, or give the Ingress its class if it is no ALB's",
			})
		}
	}
	return problems
}
