// Package unknownfields carries the fields of a pod template that k8s.io/api lacks,
// as the cluster may be newer, to the objects that are made from the template.
//
// They are held as JSON that has the template's shape and nothing else of it, with
// each list as a map by index: {"spec":{"volumes":{"1":{"newSource":{}}}}}.
package unknownfields

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Annotation has the unknown fields of an object's template. It is stored on the
// ReplicaSets that plans create, and [Note] adds it to a workload in memory.
const Annotation = "trafficshift/unknown-fields"

// Of returns the unknown fields of a template, or "".
func Of(template json.RawMessage) string {
	found := find(parse(template), reflect.TypeFor[corev1.PodTemplateSpec]())
	if len(found) == 0 {
		return ""
	}
	data, _ := json.Marshal(found) // they have been parsed
	return string(data)
}

// Note sets [Annotation] on an object that was decoded from data, if a workloadRef
// can name it. A ReplicaSet that is selected by hashLabel keeps what it was given,
// as its template also has the server's defaults.
func Note(object metav1.Object, data []byte, hashLabel string) {
	switch object := object.(type) {
	case *appsv1.Deployment, *corev1.PodTemplate:
	case *appsv1.ReplicaSet:
		if selector := object.Spec.Selector; selector != nil && selector.MatchLabels[hashLabel] != "" {
			return
		}
	default:
		return
	}
	var written struct {
		Template json.RawMessage
		Spec     struct{ Template json.RawMessage }
	}
	_ = json.Unmarshal(data, &written) // it has decoded before
	if fields := Of(written.Spec.Template) + Of(written.Template); fields != "" {
		annotations := object.GetAnnotations()
		if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[Annotation] = fields
		object.SetAnnotations(annotations)
	}
}

// Restore returns a document in which the template at a path has its unknown fields again.
func Restore(document json.RawMessage, fields string, path ...string) json.RawMessage {
	if fields == "" {
		return document
	}
	tree := parse(document)
	template := tree
	for _, key := range path {
		template = member(template, key)
	}
	merge(template, parse([]byte(fields)))
	data, _ := json.Marshal(tree) // it has been parsed
	return data
}

func parse(data []byte) (tree any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&tree) // what is malformed has no fields
	return tree
}

// find returns the parts of a value that a type has no field for.
func find(value any, t reflect.Type) map[string]any {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	found := map[string]any{}
	descend := func(key string, value any, t reflect.Type) {
		if inner := find(value, t); len(inner) > 0 {
			found[key] = inner
		}
	}
	switch value := value.(type) {
	case []any:
		for i := 0; t.Kind() == reflect.Slice && i < len(value); i++ {
			descend(strconv.Itoa(i), value[i], t.Elem())
		}
	case map[string]any:
		if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
			break
		}
		for key, inner := range value {
			if name, known := fieldOf(t, key); known != nil {
				descend(name, inner, known)
			} else if inner != nil {
				found[key] = inner
			}
		}
	}
	return found
}

// fieldOf returns the name and type of the field that a key decodes into, or nil.
func fieldOf(t reflect.Type, key string) (string, reflect.Type) {
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			if name, inner := fieldOf(field.Type, key); inner != nil {
				return name, inner
			}
		} else if strings.EqualFold(name, key) {
			return name, field.Type
		}
	}
	return "", nil
}

func merge(target, fields any) {
	members, _ := fields.(map[string]any)
	for key, value := range members {
		if inner := member(target, key); inner != nil {
			merge(inner, value)
		} else if object, ok := target.(map[string]any); ok {
			object[key] = value
		}
	}
}

// member returns the member of a map or the item of a list, or nil.
func member(value any, key string) any {
	if list, ok := value.([]any); ok {
		if i, err := strconv.Atoi(key); err == nil && 0 <= i && i < len(list) {
			return list[i]
		}
	}
	object, _ := value.(map[string]any)
	return object[key]
}
