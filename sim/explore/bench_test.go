package explore_test

import (
	"os"
	"runtime/debug"
	"testing"

	"github.com/trafficshift/trafficshift/sim/explore"
	"github.com/trafficshift/trafficshift/sim/fixture"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func BenchmarkTwoPassingFaults(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as in the command
	text, err := os.ReadFile("../../testdata/examples/canary.yaml")
	if err != nil {
		b.Fatal(err)
	}
	s, err := scenario.Default(fixture.Documents(b, string(text)))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		report, err := explore.Search(b.Context(), s, explore.Options{Faults: 2, Passing: true})
		if err != nil || !report.Complete {
			b.Fatalf("got %+v, %v", report, err)
		}
		b.ReportMetric(float64(report.States), "states")
	}
}
