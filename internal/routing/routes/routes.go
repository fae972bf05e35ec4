// Package routes has what every router does alike.
package routes

import (
	"slices"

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
