package rollout

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/cli/manifest"
	"github.com/trafficshift/trafficshift/internal/plan/conditions"
)

// storedStates returns clusters as format 1 left them, each with its Rollout
// first. The files are never rewritten: later releases must still open them.
func storedStates(tb testing.TB) map[string][]metav1.Object {
	tb.Helper()
	states := map[string][]metav1.Object{}
	for _, path := range must(filepath.Glob("../testdata/format-1/*.yaml")) {
		for _, document := range must(manifest.Read(path, bytes.NewReader(must(os.ReadFile(filepath.Clean(path)))))) {
			states[path] = append(states[path], document.Object)
		}
	}
	if len(states) == 0 {
		tb.Fatal("no stored states")
	}
	return states
}

// Each state is at rest, so whatever is now stored or read differently shows
// as a write. Only the words for people may change.
func TestFormat1IsStillAtRest(t *testing.T) {
	for path, objects := range storedStates(t) {
		state := stateOf(objects[0], objects[1:]...)
		for _, w := range must(Next(state, epoch.Add(time.Minute), Options{})).Changes.Writes {
			if w.Subresource != "status" || !cmp.Equal(withoutWords(state.rollout.Status), withoutWords(patched(state.rollout, w).Status)) {
				t.Errorf("%s: %s: %s", path, w.Reason, w.Body)
			}
		}
	}
}

func withoutWords(status v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	status.Message = ""
	status.Conditions = slices.DeleteFunc(slices.Clone(status.Conditions), func(c v1alpha1.Condition) bool { return c.Type == conditions.Waiting })
	return status
}
