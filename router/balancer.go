package router

import "github.com/trafficshift/trafficshift/patch"

// Balancer is a [Provider] whose load balancer may send to the pods of a Rollout
// that does not name it, and gives a new pod requests only once that has
// registered. It is asked while pods are being replaced.
type Balancer interface {
	// BalancerNeeds returns the queries that Registers depends on.
	BalancerNeeds(namespace string) []patch.Query
	// Registers reports whether pods with some labels are among its targets.
	Registers(namespace string, podLabels map[string]string, objects Objects) bool
}

// IndirectBalancer is a [Balancer] whose answers lead to more queries.
type IndirectBalancer interface {
	Balancer
	// FurtherNeeds is called again with what it brought, until it needs nothing more.
	FurtherNeeds(namespace string, objects Objects) []patch.Query
}
