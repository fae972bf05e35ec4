package rollout

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/api/v1alpha1"
	"github.com/trafficshift/trafficshift/internal/conditions"
	"github.com/trafficshift/trafficshift/internal/kube/kinds"
	"github.com/trafficshift/trafficshift/internal/kube/store"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/internal/owned/replicasets"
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
// as a write. Only marks may be added, only reports may change, and only
// upstream's mark on an Ingress may go.
func TestFormat1IsStillAtRest(t *testing.T) {
	for path, objects := range storedStates(t) {
		state := stateOf(objects[0], objects[1:]...)
		for _, w := range must(Next(state, epoch.Add(time.Minute), Options{})).Changes.Writes {
			var diff string
			switch target := objects[slices.IndexFunc(objects, func(o metav1.Object) bool { return o.GetName() == w.Target.Name })]; w.Target.Kind {
			case "Rollout":
				diff = cmp.Diff(withoutReports(state.rollout.Status), withoutReports(patched(state.rollout, w).Status))
			case "ReplicaSet":
				rs := as[appsv1.ReplicaSet](target)
				marked := patched(rs, w)
				delete(marked.Annotations, replicasets.StableAnnotation)
				delete(marked.Annotations, replicasets.AbortedAnnotation)
				diff = cmp.Diff(rs, marked)
			case "Experiment":
				ex := as[v1alpha1.Experiment](target)
				diff = cmp.Diff(ex, patched(ex, w), cmpopts.IgnoreFields(ex.Status, "Message"))
			case "Ingress":
				in := store.Get[*networkingv1.Ingress](&state.objects, kinds.Ingress, w.Target.Namespace, w.Target.Name)
				want := in.DeepCopy()
				delete(want.Annotations, upstreamMark)
				diff = cmp.Diff(want, patched(in, w))
			default:
				diff = string(w.Body)
			}
			if diff != "" {
				t.Errorf("%s: %s: %s", path, w.Reason, diff)
			}
		}
	}
}

func withoutReports(status v1alpha1.RolloutStatus) v1alpha1.RolloutStatus {
	status.Message, status.HPAReplicas = "", 0
	status.Conditions = slices.DeleteFunc(slices.Clone(status.Conditions), func(c v1alpha1.Condition) bool {
		return strings.HasPrefix(c.Type, "trafficshift/") && c.Type != conditions.PausedStep
	})
	return status
}
