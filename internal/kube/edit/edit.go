// Package edit builds writes that change exact paths and nothing else.
package edit

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/limits"
	"github.com/trafficshift/trafficshift/patch"
)

// Path is a JSON pointer.
type Path string

// Key returns the path of a member, whatever characters its name has.
func (p Path) Key(key string) Path {
	return p + "/" + Path(strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1"))
}

// Keys returns the names of the members that lead to the path.
func (p Path) Keys() []string {
	keys := strings.Split(string(p), "/")[1:]
	for i, key := range keys {
		keys[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return keys
}

// Around returns the merge patch that has a value at the path.
func (p Path) Around(value any) (body map[string]any) {
	for _, key := range slices.Backward(p.Keys()) {
		body = map[string]any{key: value}
		value = body
	}
	return body
}

// Index returns the path of a list's item.
func (p Path) Index(i int) Path { return p + "/" + Path(strconv.Itoa(i)) }

// Patch is a list of RFC 6902 operations. The zero value is empty.
type Patch struct {
	operations []operation
	// tests stand in for the resourceVersion in [Patch.WriteIfTestsPass].
	tests []operation
	// needsVersion says that an operation could undo a change that no test sees.
	needsVersion bool
}

type operation struct {
	Op    string          `json:"op"`
	From  Path            `json:"from,omitempty"`
	Path  Path            `json:"path"`
	Value json.RawMessage `json:"value,omitempty"`
}

// Empty reports whether the patch changes nothing.
func (p *Patch) Empty() bool { return len(p.operations) == 0 }

// Set sets a member, present or not, or inserts into a list.
func (p *Patch) Set(path Path, value any) {
	p.operations = append(p.operations, operation{Op: "add", Path: path, Value: JSON(value)})
}

// Remove removes what must be there.
func (p *Patch) Remove(path Path) {
	p.operations = append(p.operations, operation{Op: "remove", Path: path})
}

// Copy is Set with a value of the server's, so unknown fields come along.
func (p *Patch) Copy(from, to Path) {
	p.operations = append(p.operations, operation{Op: "copy", From: from, Path: to})
}

// Test notes a value that the patch depends on. nil stands for an absent member.
func (p *Patch) Test(path Path, value any) {
	p.tests = append(p.tests, operation{Op: "test", Path: path, Value: JSON(value)})
}

// TestOmitEmpty is [Patch.Test] for a field that is omitted when it is 0 or "".
func TestOmitEmpty[T int32 | string](p *Patch, path Path, value T) {
	if value == *new(T) {
		p.Test(path, nil)
	} else {
		p.Test(path, value)
	}
}

// Map turns the map at path from have into want, key by key. It depends on the
// values that it replaces.
func (p *Patch) Map(path Path, have, want map[string]string) {
	if len(have) == 0 && len(want) > 0 {
		// A decoded object does not say whether an empty map is there.
		p.Set(path, want)
		p.needsVersion = true
		return
	}
	for _, key := range slices.Sorted(maps.Keys(have)) {
		if _, kept := want[key]; !kept {
			p.Test(path.Key(key), have[key])
			p.Remove(path.Key(key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		switch value, present := have[key]; {
		case !present:
			p.Test(path.Key(key), nil)
		case value != want[key]:
			p.Test(path.Key(key), value)
		default:
			continue
		}
		p.Set(path.Key(key), want[key])
	}
}

// Annotations is Map for an object's annotations. As a server stores no empty map
// of those, even the first needs no resourceVersion.
func (p *Patch) Annotations(have, want map[string]string) {
	const path Path = "/metadata/annotations"
	if len(have) > 0 || len(want) == 0 {
		p.Map(path, have, want)
		return
	}
	p.Test(path, nil)
	p.Set(path, want)
}

// Fields turns the object at path from have into want, field by field, so that
// the fields which their type does not know stay. All must be omitted if empty.
func Fields[T any](p *Patch, path Path, have, want *T) {
	p.fields(path, reflect.ValueOf(have).Elem(), reflect.ValueOf(want).Elem())
}

func (p *Patch) fields(path Path, have, want reflect.Value) {
	empty := func(v reflect.Value) bool { return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 }
	switch {
	case empty(have) && empty(want):
	case empty(have):
		p.Set(path, want.Interface())
	case have.Kind() == reflect.Struct:
		for i := range have.NumField() {
			name, _, _ := strings.Cut(have.Type().Field(i).Tag.Get("json"), ",")
			p.fields(path.Key(name), have.Field(i), want.Field(i))
		}
	case empty(want):
		p.Remove(path)
	case !reflect.DeepEqual(have.Interface(), want.Interface()):
		// Times that differ here may still be stored alike.
		if value := JSON(want.Interface()); !bytes.Equal(value, JSON(have.Interface())) {
			p.operations = append(p.operations, operation{Op: "add", Path: path, Value: value})
		}
	}
}

// Write returns the patch as a write that fails if object has changed.
func (p *Patch) Write(kind kinds.Kind, object metav1.Object, reason string, events ...patch.Event) patch.Write {
	operations := p.operations
	if version := object.GetResourceVersion(); version != "" {
		// A failed "test" would be a 422 like any other; this gives a 409.
		operations = slices.Concat([]operation{{Op: "replace", Path: "/metadata/resourceVersion", Value: JSON(version)}}, operations)
	}
	return patch.Write{Verb: patch.JSONPatch, Target: kind.Ref(object), Body: JSON(operations), Reason: reason, Events: events}
}

// WriteIfTestsPass returns the patch as a write that fails only if what the
// patch depends on has changed. With no operations it is a [patch.Group]'s test.
func (p *Patch) WriteIfTestsPass(kind kinds.Kind, object metav1.Object, reason string, events ...patch.Event) patch.Write {
	operations := slices.Concat(p.tests, p.operations)
	if p.needsVersion || len(operations) >= limits.Operations {
		return p.Write(kind, object, reason, events...)
	}
	if uid := object.GetUID(); uid != "" {
		operations = slices.Insert(operations, 0, operation{Op: "test", Path: "/metadata/uid", Value: JSON(uid)})
	}
	return patch.Write{Verb: patch.JSONPatch, Target: kind.Ref(object), Body: JSON(operations), Reason: reason, Events: events}
}

// WriteFor is WriteIfTestsPass for a retreat, and else Write.
func (p *Patch) WriteFor(retreat bool, kind kinds.Kind, object metav1.Object, reason string, events ...patch.Event) patch.Write {
	if retreat {
		return p.WriteIfTestsPass(kind, object, reason, events...)
	}
	return p.Write(kind, object, reason, events...)
}

// Annotated returns a JSON patch of object that also sets one annotation.
func Annotated(w patch.Write, object metav1.Object, key, value string) patch.Write {
	const path Path = "/metadata/annotations"
	var p Patch
	if w.Verb != patch.JSONPatch || json.Unmarshal(w.Body, &p.operations) != nil {
		return w
	}
	switch {
	case slices.ContainsFunc(p.operations, func(op operation) bool { return op.Path == path }):
		p.Set(path.Key(key), value)
	case len(object.GetAnnotations()) > 0:
		// No annotation has this name, so the test only asks whether the map is still there.
		p.Test(path.Key("_"), nil)
		p.Set(path.Key(key), value)
	default:
		// A server stores no empty map, and one that has appeared since must stay.
		p.Test(path, nil)
		p.Set(path, map[string]string{key: value})
	}
	w.Body = JSON(slices.Concat(p.tests, p.operations))
	return w
}

// Create returns the write that creates object, which has its TypeMeta.
func Create(kind kinds.Kind, object metav1.Object, reason string, events ...patch.Event) patch.Write {
	return patch.Write{Verb: patch.Create, Target: kind.Ref(object), Body: JSON(object), Reason: reason, Events: events}
}

// Delete returns the write that deletes object unless it has changed.
func Delete(kind kinds.Kind, object metav1.Object, reason string) patch.Write {
	return patch.Write{Verb: patch.Delete, Target: kind.Ref(object), Body: JSON(unchanged(object)), Reason: reason}
}

// Evict returns the write that evicts a pod unless it has changed.
func Evict(pod metav1.Object, reason string) patch.Write {
	write := Create(kinds.Pod, &policyv1.Eviction{
		TypeMeta:      metav1.TypeMeta{APIVersion: "policy/v1", Kind: "Eviction"},
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.GetNamespace(), Name: pod.GetName()},
		DeleteOptions: unchanged(pod),
	}, reason)
	write.Subresource = "eviction"
	return write
}

func unchanged(object metav1.Object) *metav1.DeleteOptions {
	preconditions := &metav1.Preconditions{}
	if uid := object.GetUID(); uid != "" {
		preconditions.UID = &uid
	}
	if version := object.GetResourceVersion(); version != "" {
		preconditions.ResourceVersion = &version
	}
	return &metav1.DeleteOptions{
		TypeMeta:          metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		Preconditions:     preconditions,
		PropagationPolicy: new(metav1.DeletePropagationBackground),
	}
}

// JSON encodes a value. Values that were decoded from JSON always encode; any
// other gives null, which the server then refuses.
func JSON(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		return json.RawMessage("null")
	}
	return data
}

// SameJSON reports whether two values encode alike.
func SameJSON(a, b any) bool { return bytes.Equal(JSON(a), JSON(b)) }

// With returns a copy of m with one key set or, if value is empty, removed.
func With(m map[string]string, key, value string) map[string]string {
	m = Merged(m, map[string]string{key: value})
	if value == "" {
		delete(m, key)
	}
	return m
}

// Merged returns a new map with the entries of all, later ones winning.
func Merged(all ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, m := range all {
		maps.Copy(merged, m)
	}
	return merged
}

// Normal returns an event of that type.
func Normal(reason, message string) patch.Event {
	return patch.Event{Type: "Normal", Reason: reason, Message: message}
}

// Warning returns an event of that type.
func Warning(reason, message string) patch.Event {
	return patch.Event{Type: "Warning", Reason: reason, Message: message}
}
