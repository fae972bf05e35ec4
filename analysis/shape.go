package analysis

import (
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/internal/owned/placeholder"
	"github.com/trafficshift/trafficshift/traffic"
)

// Shape is what a provider's result is known to be.
type Shape int

// The values of Shape.
const (
	AnyShape Shape = iota
	Number
	ListOfNumbers
)

// Misfits returns the conditions that cannot be evaluated for a result of some shape,
// and can be for the other.
func (f *Findings) Misfits(shape Shape) (problems []traffic.Problem) {
	if shape == AnyShape {
		return nil
	}
	var given, expected any = slices.Repeat([]float64{1}, 100), 1.0
	detail, fix := "takes result for a number, and the query gives a list, so each measurement would be an Error", "write result[0], or all(result, # < 1) to test each"
	if shape == Number {
		given, expected = expected, given
		detail, fix = "takes result for a list, and the query gives one number, so each measurement would be an Error", "write result without an index"
	}
	for _, c := range f.conditions {
		evaluates := func(result any) bool {
			_, err := (&evaluator{now: time.Unix(0, 0)}).evaluate(c.source, variables{"result": result})
			return err == nil
		}
		// Any number will do for an argument that is not known yet.
		if c.source = placeholder.Replace(c.source, func(_, _, _ string) (string, bool) { return "1", true }); c.source != "" && !evaluates(given) && evaluates(expected) {
			problems = append(problems, traffic.Problem{Field: "." + c.field, Detail: detail, Fix: fix})
		}
	}
	return problems
}
