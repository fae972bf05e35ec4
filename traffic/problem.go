package traffic

import "github.com/trafficshift/trafficshift/patch"

// Problem is a mistake in an object that a person has to correct.
type Problem struct {
	Object patch.Ref `json:"object"`
	// Field is a path in Object, such as "spec.subsets[0].labels".
	Field string `json:"field"`
	// Detail says what was found.
	Detail string `json:"detail"`
	// Fix says what to do.
	Fix string `json:"fix"`
}

// Error returns the object, the field, the detail and the fix as one line.
func (p Problem) Error() string {
	return p.Object.String() + ": " + p.Field + ": " + p.Detail + "; " + p.Fix
}
