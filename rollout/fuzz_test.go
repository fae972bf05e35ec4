package rollout

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/trafficshift/trafficshift/internal/kube/store"
)

// lines returns objects as JSON, one a line, so that one mutation spoils one.
func lines(objects ...metav1.Object) (data []byte) {
	for _, object := range objects {
		tree := *as[map[string]any](object)
		if kind, _, _ := store.Normalize(object); tree["kind"] == nil {
			tree["apiVersion"], tree["kind"] = kind.WithVersion("v1").GroupVersion().String(), kind.Kind
		}
		data = append(append(data, must(json.Marshal(tree))...), '\n')
	}
	return data
}

// FuzzNext plans the first object, a Rollout, amid the others.
func FuzzNext(f *testing.F) {
	for _, edit := range mistakes() {
		if len(edit) < 1000 {
			f.Add(lines(append([]metav1.Object{withEdit(edit)}, surroundings()...)...))
		}
	}
	for _, dump := range storedStates(f) {
		f.Add(lines(dump...))
	}
	for trafficRouting, routes := range routersOfServices {
		steps := "{setHeaderRoute: {name: a, match: [{headerName: b, headerValue: {prefix: c}}]}}, "
		if strings.HasPrefix(trafficRouting, "plugins") {
			steps += "{setMirrorRoute: {name: d, match: [{path: {prefix: /e}, method: {exact: GET}}]}}, "
		}
		f.Add(lines(pausedAt50(f, "managedRoutes: [{name: a}, {name: d}], "+trafficRouting, routes, steps).cache...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var objects []metav1.Object
		for line := range bytes.Lines(data) {
			if object := (&unstructured.Unstructured{}); object.UnmarshalJSON(line) == nil {
				objects = append(objects, object)
			}
		}
		if len(objects) == 0 {
			return
		}
		state, err := NewState(objects[0])
		if err != nil || state.Add(objects[1:]...) != nil {
			return
		}
		Needs(state)
		state.MarkComplete()
		before, now := must(json.Marshal(objects)), epoch.Add(time.Hour)
		plan := must(Next(state, now, Options{Settle: -1, ALBSettle: -1}))
		if diff := cmp.Diff(plan, must(Next(state, now, Options{Settle: -1, ALBSettle: -1}))); diff != "" {
			t.Errorf("a second plan differs: %s", diff)
		}
		written := map[string]bool{}
		for _, w := range plan.Changes.Writes {
			if !json.Valid(w.Body) || written[w.Target.String()] || w.Target.APIVersion == "" || w.Target.Kind == "" {
				t.Errorf("a bad or second write to %s: %s", w.Target, w.Body)
			}
			written[w.Target.String()] = true
		}
		for _, object := range objects {
			_, _ = ReleaseInstance(t.Context(), cache{}, object, "")
		}
		if !bytes.Equal(before, must(json.Marshal(objects))) {
			t.Error("the input was modified")
		}
	})
}
