package object

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/kube/bounded"
	"github.com/trafficshift/trafficshift/internal/kube/fielderror"
)

// Decode reads an object as the API server does, defaults included. The key
// overrides the name and namespace in the data. If the data has the spec of
// previous, which may be nil, or none, that spec is not decoded again.
func Decode(key Key, data []byte, previous *Object) (*Object, error) {
	t := TypeOf(key.Kind)
	var o *Object
	if t.Custom {
		var err error
		if o, err = decodeCustom(t, data, previous); err != nil {
			return nil, err
		}
	} else {
		value := t.empty()
		if read, err := bounded.Check(data, value); err != nil {
			return nil, fielderror.Error(read, err)
		}
		if err := utiljson.Unmarshal(data, value); err != nil {
			return nil, err
		}
		setDefaults(value)
		o = New(key.Kind, value)
	}
	o.Key, o.Meta.Namespace, o.Meta.Name = key, key.Namespace, key.Name
	return o, nil
}

func decodeCustom(t *Type, data []byte, previous *Object) (*Object, error) {
	var parts struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     json.RawMessage   `json:"spec"`
		Status   json.RawMessage   `json:"status"`
	}
	if err := utiljson.Unmarshal(data, &parts); err != nil {
		return nil, err
	}
	var o *Object
	if previous != nil && (parts.Spec == nil || bytes.Equal(parts.Spec, previous.Spec())) {
		o = previous.Copy()
		o.forms.derived.Store(nil)
	} else {
		var err error
		if o, err = decodeSpec(t, parts.Spec); err != nil {
			return nil, fmt.Errorf("spec: %w", err)
		}
	}
	*o.Meta, o.status = parts.Metadata, nil
	if parts.Status != nil && !bytes.Equal(parts.Status, []byte("null")) {
		o.status = Marshal(parts.Status) // spaced and escaped as a patch would leave it
	}
	if o.value == nil {
		return o, nil
	}
	if status := o.field("Status"); status != (reflect.Value{}) {
		status.SetZero()
		if o.status != nil {
			if err := utiljson.Unmarshal(o.status, status.Addr().Interface()); err != nil {
				return nil, fmt.Errorf("status: %w", err)
			}
		}
	}
	return o, nil
}

func decodeSpec(t *Type, data json.RawMessage) (*Object, error) {
	spec := map[string]any{}
	if data != nil {
		if err := utiljson.Unmarshal(data, &spec); err != nil {
			return nil, err
		}
	}
	applySchema(spec, t.APIVersion == v1alpha1.APIVersion)
	if t.APIVersion == gatewayVersion {
		defaultRoute(t.Kind, spec)
	}
	o := &Object{Meta: &metav1.ObjectMeta{}, forms: &forms{}}
	o.forms.spec.Store(new(json.RawMessage(Marshal(spec))))
	if t.empty == nil {
		return o, nil
	}
	o.value = t.empty()
	document := slices.Concat([]byte(`{"apiVersion":"`+t.APIVersion+`","kind":"`+t.Kind+`","spec":`), o.Spec(), []byte("}"))
	if err := json.Unmarshal(document, o.value); err != nil {
		return nil, err
	}
	o.Meta = metaOf(o.value)
	return o, nil
}

// applySchema does what the CRDs do: nulls are dropped and, in pod templates,
// a port's protocol defaults to TCP.
func applySchema(value any, hasPods bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			applySchema(item, hasPods)
		}
	case map[string]any:
		for name, member := range value {
			if member == nil {
				delete(value, name)
			}
			applySchema(member, hasPods)
		}
		if hasPods && value["containerPort"] != nil && value["protocol"] == nil {
			value["protocol"] = "TCP"
		}
	}
}
