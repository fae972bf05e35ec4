package lint

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/cli/inventory"
	"github.com/trafficshift/trafficshift/traffic"
)

// maxUnknownFields bounds the report, and the search for the names that were meant.
const maxUnknownFields = 50

// unknownFields finds what the API server would drop from the Rollout.
func (s *subject) unknownFields() []traffic.Problem {
	type writtenByUsers struct {
		metav1.TypeMeta `json:",inline"`

		Metadata metav1.ObjectMeta    `json:"metadata"`
		Spec     v1alpha1.RolloutSpec `json:"spec"`
		Status   any                  `json:"status"`
	}
	var w fieldWalker
	w.walk("", s.item().Document.Object.Object, reflect.TypeFor[writtenByUsers](), nil)
	for i := range w.problems {
		w.problems[i].Object = inventory.RefOf(s.rollout)
	}
	return w.problems
}

type fields map[string]reflect.Type

func fieldsOf(t reflect.Type) fields {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	// Quantities, times and raw JSON have a form of their own.
	if t.Kind() != reflect.Struct || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	known := fields{}
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			known[name] = field.Type
		} else if field.Anonymous {
			maps.Copy(known, fieldsOf(field.Type))
		}
	}
	return known
}

type fieldWalker struct{ problems []traffic.Problem }

// walk compares value with its type. The object around value has the fields outer.
func (w *fieldWalker) walk(path string, value any, t reflect.Type, outer fields) {
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && t.Kind() == reflect.Slice; i++ {
			w.walk(fmt.Sprintf("%s[%d]", path, i), value[i], t.Elem(), outer)
		}
	case map[string]any:
		known := fieldsOf(t)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			field := strings.TrimPrefix(path+"."+name, ".")
			switch {
			case t.Kind() == reflect.Map:
				w.walk(field, value[name], t.Elem(), outer)
			case known[name] != nil:
				w.walk(field, value[name], known[name], known)
			case known != nil && len(w.problems) < maxUnknownFields:
				w.problems = append(w.problems, traffic.Problem{
					Field:  field,
					Detail: "a Rollout has no such field, so it would have no effect",
					Fix:    correction(name, known, outer),
				})
			}
		}
	}
}

func correction(name string, known, outer fields) string {
	names := slices.Sorted(maps.Keys(known))
	// A third of a name may be wrong before it is another name.
	nearest, least := "", len(name)/3+1
	for _, candidate := range names {
		if len(name) > 2*len(candidate) {
			continue
		}
		if d := distance(strings.ToLower(name), strings.ToLower(candidate)); d < least {
			nearest, least = candidate, d
		}
	}
	if nearest != "" && least <= 2 {
		return fmt.Sprintf("write %q", nearest)
	}
	if outer[name] != nil {
		return "move it up one level"
	}
	for _, inner := range names {
		if fieldsOf(known[inner])[name] != nil {
			return fmt.Sprintf("move it under %q", inner)
		}
	}
	if nearest != "" {
		return fmt.Sprintf("write %q", nearest)
	}
	return "remove it"
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}
