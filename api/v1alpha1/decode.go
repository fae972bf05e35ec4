package v1alpha1

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// FieldError says which field of a spec could not be decoded, and why.
type FieldError struct {
	// Field is a path such as "spec.replicas".
	Field  string
	Detail string
}

// UnmarshalJSON reports a spec that does not decode in SpecError, not as an
// error. The CRD leaves parts of the pod template unchecked, and one bad
// Rollout must not fail the list or watch that carries all the others.
func (r *Rollout) UnmarshalJSON(data []byte) error {
	type plain Rollout
	if *r = (Rollout{}); json.Unmarshal(data, (*plain)(r)) == nil {
		return nil
	}
	*r = Rollout{}
	wire := struct {
		*plain
		Spec json.RawMessage `json:"spec"`
	}{plain: (*plain)(r)}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	// The template is decoded apart, so that an error in it does not hide the
	// strategy, without which the Rollout could not even be aborted.
	var spec struct {
		RolloutSpec
		Template json.RawMessage `json:"template"`
	}
	r.SpecError = decodeField("spec", wire.Spec, &spec)
	r.Spec = spec.RolloutSpec
	if r.SpecError == nil {
		r.SpecError = decodeField("spec.template", spec.Template, &r.Spec.Template)
	}
	return nil
}

// UnmarshalJSON reports a spec that does not decode in SpecError, as
// [Rollout.UnmarshalJSON] does.
func (e *Experiment) UnmarshalJSON(data []byte) error {
	type plain Experiment
	*e = Experiment{}
	wire := struct {
		*plain
		Spec json.RawMessage `json:"spec"`
	}{plain: (*plain)(e)}
	if err := json.Unmarshal(data, &wire); err != nil {
		return err
	}
	e.SpecError = decodeField("spec", wire.Spec, &e.Spec)
	return nil
}

func decodeField[T any](field string, data json.RawMessage, into *T) *FieldError {
	if data == nil {
		return nil
	}
	err := json.Unmarshal(data, into)
	if err == nil {
		return nil
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field != "" {
			field += "." + strings.TrimPrefix(mismatch.Field, "RolloutSpec.")
		}
		return &FieldError{field, fmt.Sprintf("found %s where %s belongs", mismatch.Value, mismatch.Type)}
	}
	var tree any
	if json.Unmarshal(data, &tree) == nil {
		if bad := findBadQuantity(field, tree, false); bad != nil {
			return bad
		}
	}
	return &FieldError{field, err.Error()}
}

// findBadQuantity locates what a Quantity's own error does not: its field.
func findBadQuantity(path string, value any, isQuantity bool) *FieldError {
	switch value := value.(type) {
	case string:
		if _, err := resource.ParseQuantity(value); isQuantity && err != nil {
			return &FieldError{path, fmt.Sprintf("found %q where a quantity such as 500m or 64Mi belongs", value)}
		}
	case []any:
		for i, item := range value {
			if bad := findBadQuantity(fmt.Sprintf("%s[%d]", path, i), item, false); bad != nil {
				return bad
			}
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			holdsQuantities := slices.Contains([]string{"limits", "requests", "overhead", "sizeLimit", "divisor"}, key)
			if bad := findBadQuantity(path+"."+key, value[key], isQuantity || holdsQuantities); bad != nil {
				return bad
			}
		}
	}
	return nil
}
