package lint

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
	"github.com/trafficshift/trafficshift/traffic"
)

// escapedPolicies finds the policies that name a rule which a step may copy, and
// are of a kind that the controller does not look for.
func (s *subject) escapedPolicies() (problems []traffic.Problem) {
	opensRoute := func(step v1alpha1.Step) bool { return step.SetHeaderRoute != nil || step.SetMirrorRoute != nil }
	if s.Routing().Plugins == nil || !slices.ContainsFunc(s.Rollout.Spec.Strategy.Canary.Steps, opensRoute) {
		return nil
	}
	for _, service := range s.laneServices() {
		for _, b := range s.routes.backends[kinds.Service.Named(s.Rollout.Namespace, service)] {
			route, _ := s.Find(b.object)
			if route.Object.GetAnnotations()[gatewayapi.CopyRules] == "true" {
				continue
			}
			for _, d := range s.Unread {
				if p := d.Object; gatewayapi.NamesRule(p, b.object.Kind, route.Object, b.rule) {
					problems = append(problems, traffic.Problem{
						Object: b.object, Field: "spec.rules",
						Detail: fmt.Sprintf("a header or mirror step's copy of rule %q would escape %s %s, which names it", b.rule, p.GetKind(), p.GetName()),
						Fix:    fmt.Sprintf(`apply the policy to the whole route or, if copies are safe, annotate the route with %s: "true"`, gatewayapi.CopyRules),
					})
				}
			}
		}
	}
	return slices.Compact(problems)
}
