package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/cmd/trafficshift/internal/lint"
	"github.com/trafficshift/trafficshift/internal/inventory"
)

// benchmarkFleets gives do files with more and more copies of one, all in one
// namespace, each with name and UIDs of its own.
func benchmarkFleets(b *testing.B, path, name string, do func(b *testing.B, input string)) {
	one, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range []int{10, 100, 1000} {
		var fleet strings.Builder
		for i := range size {
			own := fmt.Sprintf("%s%04d", name, i)
			fleet.WriteString("---\n" + strings.NewReplacer(name, own, "uid: ", "uid: "+own).Replace(string(one)))
		}
		b.Run(fmt.Sprint("rollouts=", size), func(b *testing.B) {
			for b.Loop() {
				do(b, fleet.String())
			}
		})
	}
}

func BenchmarkPlan(b *testing.B) {
	plan := func(b *testing.B, input string) {
		var stderr strings.Builder
		if code := run(b.Context(), []string{"plan", someDay, "-f", "-"}, strings.NewReader(input), io.Discard, &stderr); code != exitFine {
			b.Fatalf("plan exits with %d: %s", code, &stderr)
		}
	}
	b.Run("dump", func(b *testing.B) { benchmarkFleets(b, "testdata/plans/shift.yaml", "web", plan) })
	b.Run("manifests", func(b *testing.B) { benchmarkFleets(b, example, "shop", plan) })
}

// BenchmarkLint is what simulate and check do before they play.
func BenchmarkLint(b *testing.B) {
	benchmarkFleets(b, example, "shop", func(b *testing.B, input string) {
		documents, err := load([]string{"-"}, strings.NewReader(input), io.Discard)
		if err != nil {
			b.Fatal(err)
		}
		inv, err := inventory.New(documents)
		if err != nil {
			b.Fatal(err)
		}
		if findings, err := lint.Check(b.Context(), inv); err != nil || len(findings) > 0 {
			b.Fatal(findings, err)
		}
	})
}
