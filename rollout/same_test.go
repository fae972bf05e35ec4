package rollout

import (
	"reflect"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
)

// fill sets every field, one at a time, and calls changed after each.
func fill(path string, value reflect.Value, changed func(path string)) {
	switch value.Interface().(type) {
	case metav1.Time:
		value.Set(reflect.ValueOf(metav1.NewTime(epoch)))
	case bool:
		value.SetBool(true)
	case int32:
		value.SetInt(1)
	default:
		switch value.Kind() {
		case reflect.Struct:
			for field, member := range value.Fields() {
				fill(path+"."+field.Name, member, changed)
			}
			return
		case reflect.Pointer:
			value.Set(reflect.New(value.Type().Elem()))
			defer fill(path, value.Elem(), changed)
		case reflect.Slice:
			value.Set(reflect.MakeSlice(value.Type(), 1, 1))
			defer fill(path, value.Index(0), changed)
		default:
			value.SetString("x")
		}
	}
	changed(path)
}

func TestSameStatusComparesEveryField(t *testing.T) {
	var before, after v1alpha1.RolloutStatus
	fill("status", reflect.ValueOf(&after).Elem(), func(path string) {
		if sameStatus(&before, &after) {
			t.Errorf("a change of %s goes unnoticed", path)
		}
		if before = *after.DeepCopy(); !sameStatus(&before, &after) {
			t.Errorf("with %s set, a status differs from its copy", path)
		}
	})
}
