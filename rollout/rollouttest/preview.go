package rollouttest

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/sim/kube"
)

// Preview returns some objects as a plan's writes would leave them, for go-cmp to compare.
// Each keeps its place and its Go type, and the objects that are passed are not modified.
// Those that are deleted or evicted are left out, and new ones come last. No guard is
// confirmed, and nothing that a server adds, such as a resourceVersion, changes.
func Preview(changes patch.Changes, objects ...metav1.Object) ([]metav1.Object, error) {
	if slices.Contains(objects, nil) {
		return nil, errors.New("an object is nil")
	}
	objects = slices.Clone(objects)
	for _, w := range changes.Writes {
		i := slices.IndexFunc(objects, func(o metav1.Object) bool {
			return o.GetName() == w.Target.Name && o.GetNamespace() == w.Target.Namespace && store.RequestKind(o).Name() == w.Target.Kind
		})
		var err error
		switch {
		case w.Verb == patch.Create && w.Subresource == "":
			var created metav1.Object
			created, err = decodeNew(w.Body)
			objects = append(objects, created)
		case i < 0:
			err = errors.New("it is not among the objects; pass all that the plan was made from")
		case w.Verb == patch.Create, w.Verb == patch.Delete:
			objects = slices.Delete(objects, i, i+1)
		default:
			objects[i], err = patched(objects[i], w)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", w.Verb, w.Target, err)
		}
	}
	return objects, nil
}

// decodeNew returns an object as the Go type that planning reads, if there is one.
func decodeNew(body []byte) (metav1.Object, error) {
	untyped := &unstructured.Unstructured{}
	if err := untyped.UnmarshalJSON(body); err != nil {
		return nil, err
	}
	_, typed, err := store.Normalize(untyped)
	return typed, err
}

func patched(object metav1.Object, w patch.Write) (metav1.Object, error) {
	data, err := json.Marshal(object)
	if err == nil {
		data, err = kube.Patch(data, w)
	}
	if err != nil {
		return nil, err
	}
	after := reflect.New(reflect.TypeOf(object).Elem()).Interface().(metav1.Object)
	return after, json.Unmarshal(data, after)
}
