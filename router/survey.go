package router

import "github.com/trafficshift/trafficshift/patch"

// Surveyor is a [Provider] that can tell of routes which the Rollout does not steer. It is
// asked in any update with [Spec.ShrinksStable], whichever routers that has. Once such a
// route has sent to a stable lane, stable keeps a pod at any weight for the rest of the update.
type Surveyor interface {
	// SurveyNeeds returns the queries that SendersTo depends on. Those for
	// another namespace belong in [Setup.UpdateNeeds].
	SurveyNeeds(namespace string) []patch.Query
	// SendersTo returns the objects that send requests to a destination, steered or not.
	SendersTo(to Destination, objects Objects) []patch.Ref
}

// Destination is a Service, whose name is its Host, or a subset of a host.
type Destination struct{ Namespace, Host, Subset string }
