package main

import (
	"strings"
	"testing"
)

func TestCheckKnowsHowRoutersBehave(t *testing.T) {
	const (
		route   = "kind: HTTPRoute\nmetadata: {name: till"
		mirrors = route + `, annotations: {trafficshift/gateway-mirrors: "true"}`
		rollout = "apiVersion: argoproj.io/v1alpha1\n"
		able    = `{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: door}, spec: {gatewayClassName: able}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: able}, status: {supportedFeatures: [{name: HTTPRouteRequestMirror}]}}
---
`
	)
	for _, c := range []struct {
		file    string
		edits   []string
		refusal string
	}{
		{"gateway-copy-takes-another-hosts-requests", nil, "would outrank spec.rules[0] of HTTPRoute default/office"},
		{"gateway-grant-lacks-the-canary", nil, `and none for Service "till-canary"`},
		{"gateway-grant-lacks-the-canary", []string{"kind: Service, name: till-stable}]", "kind: Service}]"}, ""},
		{"gateway-grant-lacks-the-canary", []string{"kind: HTTPRoute, namespace: edge", "kind: GRPCRoute, namespace: edge"}, ""},
		{"gateway-grant-lacks-the-canary", []string{
			"name: till-stable}]", `name: till-stable}, {group: "", kind: Service, name: till-canary}]`,
			"setWeight: 50", "experiment: {duration: 5s, templates: [{name: trial, specRef: canary, weight: 10}]}",
		}, "none for the Service of an arm"},
		{"gateway-header-prefix-is-not-anchored", nil, ""},
		{"gateway-header-value-not-ascii", nil, "use printable ASCII"},
		{"gateway-mirror-unsupported", nil, "trafficshift/gateway-mirrors"},
		{"gateway-mirror-unsupported", []string{route, mirrors}, ""},
		{"gateway-mirror-unsupported", []string{rollout, able + rollout}, ""},
		{"gateway-named-rule-has-a-policy", nil, "would escape SecurityPolicy default/members-only"},
		{"gateway-named-rule-has-a-policy", []string{route, mirrors, "kind: SecurityPolicy", "kind: LoginPolicy"}, "would escape LoginPolicy members-only"},
		{"gateway-named-rule-has-a-policy", []string{route, mirrors, ", sectionName: members", ""}, ""},
	} {
		exit := exitFine
		if c.refusal != "" {
			exit = exitFinding
		}
		printed := execute(t, exit, edited(t, "testdata/routers/"+c.file+".yaml", c.edits...), "check", "-f", "-", "--faults=0")
		if !strings.Contains(printed, c.refusal) {
			t.Errorf("%s with %q: the report does not say %q:\n%s", c.file, c.edits, c.refusal, printed)
		}
	}
}
