// Package jsontree reads decoded JSON in place, whatever shape it turns out to have.
package jsontree

import (
	"encoding/json"
	"maps"
	"math"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Tree is a JSON object.
type Tree = map[string]any

// Object returns a value as a JSON object, or nil if it is something else.
func Object(value any) Tree {
	tree, _ := value.(Tree)
	return tree
}

// List returns a value as a JSON list, or nil.
func List(value any) []any {
	list, _ := value.([]any)
	return list
}

// Text returns a value as a string, or "".
func Text(value any) string {
	text, _ := value.(string)
	return text
}

// Number returns a value as a whole number from 0 to MaxInt32.
func Number(value any) int64 {
	var n int64
	switch value := value.(type) {
	case int64:
		n = value
	case int:
		n = int64(value)
	case float64:
		n = int64(min(max(0, value), math.MaxInt32))
	}
	return min(max(0, n), math.MaxInt32)
}

// With returns a copy of tree with some fields set or, if nil, removed.
func With(tree, fields Tree) Tree {
	result := Tree{}
	maps.Copy(result, tree)
	for key, value := range fields {
		if result[key] = value; value == nil {
			delete(result, key)
		}
	}
	return result
}

// Unstructured returns object as it is if it can, and else through JSON. It
// returns nil for nil, and for what does not encode.
func Unstructured(object metav1.Object) *unstructured.Unstructured {
	if u, ok := object.(*unstructured.Unstructured); ok || object == nil {
		return u
	}
	converted := &unstructured.Unstructured{}
	if data, err := json.Marshal(object); err != nil || json.Unmarshal(data, &converted.Object) != nil {
		return nil
	}
	return converted
}
