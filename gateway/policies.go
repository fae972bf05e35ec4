package gateway

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/routing/gatewayapi"
	"github.com/trafficshift/trafficshift/internal/routing/jsontree"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/router"
)

// A policy picks a rule or a Service by its name, so it misses a copy.

// policyNeeds returns the queries for the policies that may name one of a route's rules.
func (rt *route) policyNeeds() (queries []patch.Query) {
	isUsers := func(rule any) bool {
		name := jsontree.Text(jsontree.Object(rule)["name"])
		return name != "" && !slices.Contains(rt.added.Routes, name)
	}
	if rt.annotations[gatewayapi.CopyRules] == "true" || !hasMatches(rt.kind) || !slices.ContainsFunc(rt.rules, isUsers) {
		return nil
	}
	for _, kind := range gatewayapi.RulePolicies() {
		queries = append(queries, patch.Query{Ref: kind.Named(rt.object.GetNamespace(), ""), Optional: true})
	}
	return queries
}

// checkPolicies refuses to copy a rule that a policy, such as a login, names.
func (rt *route) checkPolicies(index int, objects router.Objects) *obstacle {
	name := jsontree.Text(rt.rule(index)["name"])
	if name == "" || rt.annotations[gatewayapi.CopyRules] == "true" {
		return nil
	}
	allow := fmt.Sprintf(`or, if copies are safe, annotate the route with %s: "true"`, gatewayapi.CopyRules)
	for _, kind := range gatewayapi.RulePolicies() {
		list := kind.Named(rt.object.GetNamespace(), "")
		if isUnread(objects, list) {
			return &obstacle{
				fmt.Sprintf("a copy of rule %q would escape any %s that names it, and those cannot be read", name, kind.Name()),
				"let the controller list and watch that kind " + allow,
			}
		}
		for _, object := range objects.List(list) {
			if gatewayapi.NamesRule(object, rt.kind.Name(), rt.object, name) {
				return &obstacle{fmt.Sprintf("a copy of rule %q would escape %s, which names it", name, kind.Ref(object)), "apply the policy to the whole route " + allow}
			}
		}
	}
	return nil
}

// checkBackendTLS refuses arms beside a lane that is spoken to in TLS, as they would not be.
func (r *steering) checkBackendTLS() *obstacle {
	for _, object := range r.objects.List(gatewayapi.BackendTLSPolicy.Named(r.spec.Owner.Namespace, "")) {
		for _, target := range gatewayapi.Targets(object) {
			if target.Kind == kinds.Service.Name() && (target.Name == r.routing.Lanes[stable].Service || target.Name == r.routing.Lanes[canary].Service) {
				return &obstacle{
					fmt.Sprintf("%s names Service %q and not the Service of an arm, whose pods would get plain text", gatewayapi.BackendTLSPolicy.Ref(object), target.Name),
					"take the weight off the arms",
				}
			}
		}
	}
	return nil
}
