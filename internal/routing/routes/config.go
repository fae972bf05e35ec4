package routes

import (
	"fmt"

	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/router"
	"github.com/trafficshift/trafficshift/traffic"
)

// CheckOneOrMany checks a pair of fields of which one names an object and the
// other lists some.
func CheckOneOrMany(spec router.Spec, one, many string, hasOne bool, count int) []traffic.Problem {
	switch {
	case hasOne == (count > 0):
		return []traffic.Problem{spec.Problem("", fmt.Sprintf("has both %s and %s, or neither", one, many), "give exactly one")}
	case count > limits.Items:
		return []traffic.Problem{spec.Problem("."+many, fmt.Sprintf("has %d entries", count), fmt.Sprintf("use at most %d", limits.Items))}
	}
	return nil
}
