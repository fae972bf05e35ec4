package v1alpha1

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/bounded"
	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
	"github.com/trafficshift/trafficshift/internal/kube/unknownfields"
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

// BarsAbort reports whether the field, of a Rollout, says how many pods or which
// Services and routers there are. If a SpecError does not, all those have decoded.
func (e *FieldError) BarsAbort() bool {
	needed := []string{
		"spec.replicas", "spec.selector", "spec.workloadRef",
		"spec.strategy.canary.stableService", "spec.strategy.canary.canaryService", "spec.strategy.canary.pingPong", "spec.strategy.canary.trafficRouting",
		"spec.strategy.blueGreen.activeService", "spec.strategy.blueGreen.previewService",
	}
	return slices.ContainsFunc(needed, func(field string) bool {
		return strings.HasPrefix(e.Field+".", field+".") || strings.HasPrefix(field, e.Field+".")
	})
}

// UnmarshalJSON reports what does not decode in SpecError and StatusError.
func (r *Rollout) UnmarshalJSON(data []byte) error {
	type plain Rollout
	var err error
	if *r = (Rollout{}); decodeField("", data, (*plain)(r)) != nil {
		*r = Rollout{}
		var raw rawBody
		raw, err = decodeHeader(data, &r.TypeMeta, &r.ObjectMeta)
		r.Spec, r.SpecError = decodeRolloutSpec(raw.Spec)
		r.Status, r.StatusError = decodeStatus[RolloutStatus](raw.Status)
	}
	var written struct{ Spec writtenTemplate }
	_ = json.Unmarshal(data, &written) // SpecError tells of a spec that is no map
	r.UnknownFields = unknownfields.Of(written.Spec.Template)
	return err
}

// UnmarshalJSON reports what does not decode in SpecError and StatusError.
func (e *Experiment) UnmarshalJSON(data []byte) error {
	*e = Experiment{}
	raw, err := decodeHeader(data, &e.TypeMeta, &e.ObjectMeta)
	e.SpecError = decodeField("spec", raw.Spec, &e.Spec)
	e.Status, e.StatusError = decodeStatus[ExperimentStatus](raw.Status)
	var written struct{ Templates []writtenTemplate }
	_ = json.Unmarshal(raw.Spec, &written) // SpecError tells of that
	for i := range min(len(written.Templates), len(e.Spec.Templates)) {
		e.Spec.Templates[i].UnknownFields = unknownfields.Of(written.Templates[i].Template)
	}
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

type writtenTemplate struct{ Template json.RawMessage }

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

// decodeRolloutSpec leaves out only the fields that do not decode, down to those
// of a strategy, so that none hides what an abort needs.
func decodeRolloutSpec(data json.RawMessage) (RolloutSpec, *FieldError) {
	spec, bad := decodeRest[RolloutSpec]("spec", data, 3)
	if len(bad) == 0 {
		return spec, nil
	}
	return spec, bad[max(0, slices.IndexFunc(bad, (*FieldError).BarsAbort))]
}

// decodeStatus leaves out only the members that do not decode, so that none
// hides another, such as a user's abort.
func decodeStatus[T any](data json.RawMessage) (T, *FieldError) {
	status, bad := decodeRest[T]("status", data, 1)
	return status, cmp.Or(bad...)
}

// decodeRest decodes all of data but the members, up to some depth, that fail.
func decodeRest[T any](field string, data json.RawMessage, depth int) (rest T, bad []*FieldError) {
	data, bad = withoutBad(data, depth, func(part json.RawMessage) *FieldError { return decodeField(field, part, new(T)) })
	_ = json.Unmarshal(data, &rest) // what is left has decoded
	return rest, bad
}

// withoutBad returns a value with null in place of the members that check rejects.
func withoutBad(value json.RawMessage, depth int, check func(json.RawMessage) *FieldError) (_ json.RawMessage, bad []*FieldError) {
	whole := check(value)
	if whole == nil {
		return value, nil
	}
	var members map[string]json.RawMessage
	if depth == 0 || json.Unmarshal(value, &members) != nil || check(json.RawMessage("{}")) != nil {
		return nil, []*FieldError{whole}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member, inner := withoutBad(members[name], depth-1, func(part json.RawMessage) *FieldError {
			return check(encodeObject(map[string]json.RawMessage{name: part}))
		})
		members[name], bad = member, append(bad, inner...)
	}
	// Only a member that is there twice can have failed unseen.
	if len(bad) == 0 {
		bad = []*FieldError{whole}
	}
	return encodeObject(members), bad
}

func encodeObject(members map[string]json.RawMessage) json.RawMessage {
	data, _ := json.Marshal(members) // they have been parsed
	return data
}

func decodeField[T any](field string, data json.RawMessage, into *T) *FieldError {
	if data == nil {
		return nil
	}
	data, err := bounded.Unmarshal(data, into)
	if bounded.IsDeeper(data, bounded.MaxDepth) {
		err = fielderror.ErrTooDeep
	}
	if err == nil {
		return nil
	}
	inner, detail := fielderror.Explain(data, err)
	if inner != "" && inner[0] != '[' {
		field += "."
	}
	return &FieldError{field + inner, detail}
}
