package explore_test

import (
	"os"
	"runtime/debug"
	"testing"

	"github.com/trafficshift/trafficshift/internal/sim/explore"
	"github.com/trafficshift/trafficshift/internal/sim/fixture"
	"github.com/trafficshift/trafficshift/internal/sim/scenario"
)

func BenchmarkTmp(b *testing.B) {
	debug.SetGCPercent(400)
	text, _ := os.ReadFile("../../../testdata/examples/canary.yaml")
	s, _ := scenario.Default(fixture.Documents(b, string(text)))
	for b.Loop() {
		r, err := explore.Search(b.Context(), s, explore.Options{Faults: *faults, Passing: true})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(r.States), "states")
	}
}
