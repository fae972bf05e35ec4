package rollout

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/trafficshift/trafficshift/internal/manifest"
)

// storedStates returns clusters as earlier releases left them, by path, each with its Rollout first.
func storedStates(tb testing.TB) map[string][]metav1.Object {
	tb.Helper()
	states := map[string][]metav1.Object{}
	for _, path := range must(filepath.Glob("../testdata/format-*/*.yaml")) {
		for _, document := range must(manifest.Read(path, bytes.NewReader(must(os.ReadFile(filepath.Clean(path)))))) {
			states[path] = append(states[path], document.Object)
		}
	}
	if len(states) == 0 {
		tb.Fatal("no stored states")
	}
	return states
}
