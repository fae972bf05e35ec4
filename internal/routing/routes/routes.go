// Package routes has what every router does alike.
package routes

import (
	"fmt"
	"slices"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// The indexes of the first two lanes in a route's weights. Arms follow.
const (
	Stable = 0
	Canary = 1
)

// WithoutArms returns weights in which the stable lane has what the arms had.
// That needs no judging when the arms' owner is gone: their pods go with it.
func WithoutArms(weights []int64) []int64 {
	weights = slices.Clone(weights)
	for k := Canary + 1; k < len(weights); k++ {
		weights[Stable], weights[k] = weights[Stable]+max(0, weights[k]), traffic.Unnamed
	}
	return weights
}

// Shadowed returns the problem that no request reaches a steered route, so that
// every step would pass with no traffic. list is the field that has the routes.
func Shadowed(owner, object patch.Ref, list string, index, by int) traffic.Problem {
	return traffic.Problem{
		Object: object, Field: fmt.Sprintf("%s[%d]", list, index),
		Detail: fmt.Sprintf("%s %s steers it, but %s[%d] comes first and matches the same requests, so no request reaches it", owner.Kind, owner.Name, list, by),
		Fix:    "move it before that one, or narrow that one's match",
	}
}
