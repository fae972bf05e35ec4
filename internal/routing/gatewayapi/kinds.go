// Package gatewayapi has what plans read of Gateway API beside its routes, and never write.
package gatewayapi

import "github.com/trafficshift/trafficshift/internal/kube/kinds"

// The kinds of the API itself.
const (
	Gateway          kinds.Kind = "gateway.networking.k8s.io/v1/Gateway"
	GatewayClass     kinds.Kind = "gateway.networking.k8s.io/v1/GatewayClass"
	BackendTLSPolicy kinds.Kind = "gateway.networking.k8s.io/v1/BackendTLSPolicy"
	ReferenceGrant   kinds.Kind = "gateway.networking.k8s.io/v1beta1/ReferenceGrant"
)

// RulePolicies returns the kinds of policy that are known to pick one rule of a route by its name.
func RulePolicies() []kinds.Kind {
	return []kinds.Kind{
		"gateway.envoyproxy.io/v1alpha1/SecurityPolicy",
		"gateway.envoyproxy.io/v1alpha1/BackendTrafficPolicy",
		"gateway.envoyproxy.io/v1alpha1/EnvoyExtensionPolicy",
		"gateway.kgateway.dev/v1alpha1/TrafficPolicy",
		"agentgateway.dev/v1alpha1/AgentgatewayPolicy",
		"kuadrant.io/v1/AuthPolicy",
		"kuadrant.io/v1/RateLimitPolicy",
	}
}
