package v1alpha1

import (
	"encoding/json"
	"strings"

	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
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
	inner, detail := fielderror.Explain(data, err)
	return &FieldError{strings.TrimSuffix(field+"."+inner, "."), detail}
}
