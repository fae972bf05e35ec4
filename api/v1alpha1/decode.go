package v1alpha1

import (
	"cmp"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
)

// The CRDs accept values that these types do not: they leave parts of a pod
// template unchecked, and the size of some numbers. One such object must not
// fail the list or watch that carries all the others, so every kind notes a
// spec or a status that does not decode in a field, and returns no error.

// FieldError says which field of an object could not be decoded, and why.
type FieldError struct {
	// Field is a path such as "spec.replicas".
	Field  string
	Detail string
}

// String returns the field and the detail.
func (e *FieldError) String() string { return e.Field + ": " + e.Detail }

// UnmarshalJSON reports what does not decode in SpecError and StatusError.
func (r *Rollout) UnmarshalJSON(data []byte) error {
	type plain Rollout
	if *r = (Rollout{}); json.Unmarshal(data, (*plain)(r)) == nil {
		return nil
	}
	*r = Rollout{}
	raw, err := decodeHeader(data, &r.TypeMeta, &r.ObjectMeta)
	r.Spec, r.SpecError = decodeRolloutSpec(raw.Spec)
	r.Status, r.StatusError = decodeStatus[RolloutStatus](raw.Status)
	return err
}

// UnmarshalJSON reports what does not decode in SpecError and StatusError.
func (e *Experiment) UnmarshalJSON(data []byte) error {
	*e = Experiment{}
	raw, err := decodeHeader(data, &e.TypeMeta, &e.ObjectMeta)
	e.SpecError = decodeField("spec", raw.Spec, &e.Spec)
	e.Status, e.StatusError = decodeStatus[ExperimentStatus](raw.Status)
	return err
}

// UnmarshalJSON reports what does not decode in SpecError and StatusError.
// With either, Status is empty, so that no reader takes the run for a pass.
func (r *AnalysisRun) UnmarshalJSON(data []byte) error {
	*r = AnalysisRun{}
	raw, err := decodeHeader(data, &r.TypeMeta, &r.ObjectMeta)
	r.SpecError, r.StatusError = decodeField("spec", raw.Spec, &r.Spec), decodeField("status", raw.Status, &r.Status)
	if r.DecodeError() != nil {
		r.Status = AnalysisRunStatus{}
	}
	return err
}

// UnmarshalJSON reports a spec that does not decode in SpecError.
func (t *AnalysisTemplate) UnmarshalJSON(data []byte) error {
	*t = AnalysisTemplate{}
	raw, err := decodeHeader(data, &t.TypeMeta, &t.ObjectMeta)
	t.SpecError = decodeField("spec", raw.Spec, &t.Spec)
	return err
}

// UnmarshalJSON reports a spec that does not decode in SpecError.
func (t *ClusterAnalysisTemplate) UnmarshalJSON(data []byte) error {
	return (*AnalysisTemplate)(t).UnmarshalJSON(data)
}

// DecodeError returns the first field that did not decode, or nil.
func (r *Rollout) DecodeError() *FieldError { return cmp.Or(r.SpecError, r.StatusError) }

// DecodeError returns the first field that did not decode, or nil.
func (e *Experiment) DecodeError() *FieldError { return cmp.Or(e.SpecError, e.StatusError) }

// DecodeError returns the first field that did not decode, or nil.
func (r *AnalysisRun) DecodeError() *FieldError { return cmp.Or(r.SpecError, r.StatusError) }

// DecodeError returns the first field that did not decode, or nil.
func (t *AnalysisTemplate) DecodeError() *FieldError { return t.SpecError }

// DecodeError returns the first field that did not decode, or nil.
func (t *ClusterAnalysisTemplate) DecodeError() *FieldError { return t.SpecError }

// rawBody is the part of an object that a server checks only against its CRD.
type rawBody struct {
	Spec   json.RawMessage `json:"spec"`
	Status json.RawMessage `json:"status"`
}

func decodeHeader(data []byte, kind *metav1.TypeMeta, metadata *metav1.ObjectMeta) (rawBody, error) {
	wire := struct {
		*metav1.TypeMeta
		Metadata *metav1.ObjectMeta `json:"metadata"`
		rawBody
	}{TypeMeta: kind, Metadata: metadata}
	err := json.Unmarshal(data, &wire)
	return wire.rawBody, err
}

// decodeRolloutSpec decodes the template, the steps and the analyses
// last, so that an error in those hides nothing that an abort needs.
func decodeRolloutSpec(data json.RawMessage) (RolloutSpec, *FieldError) {
	var wire struct {
		RolloutSpec
		Template json.RawMessage `json:"template"`
		Strategy struct {
			Strategy
			Canary *struct {
				CanaryStrategy
				Steps    json.RawMessage `json:"steps"`
				Analysis json.RawMessage `json:"analysis"`
			} `json:"canary"`
			BlueGreen *struct {
				BlueGreenStrategy
				Pre  json.RawMessage `json:"prePromotionAnalysis"`
				Post json.RawMessage `json:"postPromotionAnalysis"`
			} `json:"blueGreen"`
		} `json:"strategy"`
	}
	bad := decodeField("spec", data, &wire)
	spec := wire.RolloutSpec
	spec.Strategy = wire.Strategy.Strategy
	bad = cmp.Or(bad, decodeField("spec.template", wire.Template, &spec.Template))
	if canary := wire.Strategy.Canary; canary != nil {
		spec.Strategy.Canary = &canary.CanaryStrategy
		bad = cmp.Or(bad,
			decodeField("spec.strategy.canary.steps", canary.Steps, &spec.Strategy.Canary.Steps),
			decodeField("spec.strategy.canary.analysis", canary.Analysis, &spec.Strategy.Canary.Analysis))
	}
	if blueGreen := wire.Strategy.BlueGreen; blueGreen != nil {
		spec.Strategy.BlueGreen = &blueGreen.BlueGreenStrategy
		bad = cmp.Or(bad,
			decodeField("spec.strategy.blueGreen.prePromotionAnalysis", blueGreen.Pre, &blueGreen.PrePromotionAnalysis),
			decodeField("spec.strategy.blueGreen.postPromotionAnalysis", blueGreen.Post, &blueGreen.PostPromotionAnalysis))
	}
	return spec, bad
}

// decodeStatus leaves out only the members that do not decode, so that none
// hides another, such as a user's abort.
func decodeStatus[T any](data json.RawMessage) (status T, bad *FieldError) {
	if bad = decodeField("status", data, &status); bad == nil {
		return status, nil
	}
	var rest T
	var members map[string]json.RawMessage
	if json.Unmarshal(data, &members) != nil {
		return rest, bad
	}
	for name, value := range members {
		if member, err := json.Marshal(map[string]json.RawMessage{name: value}); err == nil && json.Unmarshal(member, new(T)) == nil {
			_ = json.Unmarshal(member, &rest) // it has just decoded
		}
	}
	return rest, bad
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
	if inner != "" && inner[0] != '[' {
		field += "."
	}
	return &FieldError{field + inner, detail}
}
