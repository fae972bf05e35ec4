package kube

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/sim/object"
)

// recordManagers keeps managedFields for routers and lanes, to the depth that
// drift reports need: each annotation and each member of the spec belongs to
// whoever last changed it.
func (c *Cluster) recordManagers(o, old *object.Object, manager string) {
	o.Meta.ManagedFields = nil
	if !slices.Contains(object.RoutingKinds, o.Kind) {
		return
	}
	was := managedValues(old)
	o.Managers = map[object.Field]string{}
	owned := map[string]*fieldSet{}
	for field, value := range managedValues(o) {
		owner := manager
		if previous, ok := was[field]; ok && bytes.Equal(value, previous) {
			owner = old.Managers[field]
		}
		if owned[owner] == nil {
			owned[owner] = &fieldSet{}
		}
		o.Managers[field] = owner
		owned[owner].add(field)
	}
	for _, owner := range slices.Sorted(maps.Keys(owned)) {
		entry := metav1.ManagedFieldsEntry{
			Manager: owner, Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: object.TypeOf(o.Kind).APIVersion,
			Time: &metav1.Time{Time: c.Now}, FieldsType: "FieldsV1", FieldsV1: &metav1.FieldsV1{},
		}
		_ = entry.FieldsV1.UnmarshalJSON(object.Marshal(owned[owner])) // it only copies
		if owner != manager {
			i := slices.IndexFunc(old.Meta.ManagedFields, func(e metav1.ManagedFieldsEntry) bool { return e.Manager == owner })
			entry.Time = old.Meta.ManagedFields[i].Time
		}
		o.Meta.ManagedFields = append(o.Meta.ManagedFields, entry)
	}
}

func managedValues(o *object.Object) map[object.Field][]byte {
	values := map[object.Field][]byte{}
	if o == nil {
		return values
	}
	var spec map[string]json.RawMessage
	_ = json.Unmarshal(o.Spec(), &spec) // a stored spec is a JSON object
	for name, value := range spec {
		values[object.Field{Name: name}] = value
	}
	for name, value := range o.Meta.Annotations {
		values[object.Field{Name: name, Annotation: true}] = []byte(value)
	}
	return values
}

// fieldSet is the FieldsV1 form of some fields.
type fieldSet struct {
	Metadata struct {
		Annotations map[string]struct{} `json:"f:annotations"`
	} `json:"f:metadata,omitzero"`
	Spec map[string]struct{} `json:"f:spec,omitempty"`
}

func (s *fieldSet) add(field object.Field) {
	members := &s.Spec
	if field.Annotation {
		members = &s.Metadata.Annotations
	}
	if *members == nil {
		*members = map[string]struct{}{}
	}
	(*members)["f:"+field.Name] = struct{}{}
}
