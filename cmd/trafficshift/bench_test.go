package main

import (
	"fmt"
	"io"
	"maps"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/sim/fixture"
)

func benchmarkCommand(b *testing.B, stdin string, args ...string) {
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	for b.Loop() {
		var stderr strings.Builder
		if code := run(b.Context(), args, strings.NewReader(stdin), io.Discard, &stderr); code != exitFine {
			b.Fatalf("exit code %d: %s", code, &stderr)
		}
	}
}

func BenchmarkSimulate(b *testing.B) {
	sizes := map[fixture.Dimension][]int{
		fixture.Rollouts: {5, 50}, fixture.Steps: {10, 100, 1000}, fixture.Routes: {10, 100, 999}, fixture.ManagedRoutes: {10, 100},
	}
	for _, dimension := range slices.Sorted(maps.Keys(sizes)) {
		for _, n := range sizes[dimension] {
			b.Run(fmt.Sprintf("%s=%d", dimension, n), func(b *testing.B) {
				benchmarkCommand(b, fixture.Large(dimension, n), "simulate", "-f", "-")
			})
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	b.Run("defaults", func(b *testing.B) { benchmarkCommand(b, "", "check", "-f", example) })
	b.Run("two-faults", func(b *testing.B) { benchmarkCommand(b, "", "check", "-f", example, "--states=0") })
	b.Run("three-canaries-on-one-ingress", func(b *testing.B) {
		benchmarkCommand(b, "", "check", "-f", "testdata/inputs/three-canaries-on-one-ingress.yaml")
	})
	b.Run("single-faults-of-20-rollouts", func(b *testing.B) {
		benchmarkCommand(b, fixture.Large(fixture.Rollouts, 20), "check", "-f", "-", "--faults=1")
	})
}
