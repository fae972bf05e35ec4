package lint

import (
	"context"
	"fmt"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/trafficshift/trafficshift/alb"
	"github.com/trafficshift/trafficshift/internal/cli/inventory"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// switchedBehindALB warns of the gap that a change of selector leaves in a target group.
func (s *subject) switchedBehindALB(ctx context.Context) (problems []traffic.Problem) {
	spec := s.rollout.Spec.Strategy.BlueGreen
	if spec == nil {
		return nil
	}
	ingresses, _ := s.inv.Read(ctx, patch.Query{Ref: kinds.Ingress.Named(s.rollout.Namespace, "")}) // an inventory never fails
	for _, object := range ingresses {
		for _, lane := range [...]struct{ field, service string }{{"activeService", spec.ActiveService}, {"previewService", spec.PreviewService}} {
			if in, ok := object.(*networkingv1.Ingress); ok && lane.service != "" && alb.SendsTo(in, lane.service) {
				problems = append(problems, traffic.Problem{
					Object: inventory.RefOf(s.rollout),
					Field:  "spec.strategy.blueGreen." + lane.field,
					Detail: fmt.Sprintf("Ingress %s sends to Service %s; behind an ALB, each switch empties its target group until the new pods have registered", in.Name, lane.service),
					Fix:    "use a canary with pingPong, which registers the pods first, or give the Ingress its class if it is no ALB's",
				})
			}
		}
	}
	return problems
}
