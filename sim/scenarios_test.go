package sim_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/scenario"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

const testdata = "../testdata"

// eachFile runs a subtest for each scenario in a folder of testdata.
func eachFile(t *testing.T, folder string, test func(t *testing.T, name, text string)) {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(testdata, folder, "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios in %s: %v", folder, err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) { test(t, name, read(t, path)) })
	}
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func parse(t testing.TB, text string) *scenario.Scenario {
	t.Helper()
	docs, err := manifest.Read("scenario.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Parse(docs)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func play(t testing.TB, s *scenario.Scenario) *sim.Result {
	t.Helper()
	result, err := sim.Play(s)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func draw(t testing.TB, result *sim.Result) []byte {
	t.Helper()
	var text bytes.Buffer
	if err := timeline.Text(&text, result); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func mustPass(t *testing.T, s *scenario.Scenario) *sim.Result {
	t.Helper()
	result := play(t, s)
	if !result.Passed() {
		t.Fatalf("%+v\n%s", result.Violations[0], draw(t, result))
	}
	return result
}

func TestScenarios(t *testing.T) {
	eachFile(t, "scenarios", func(t *testing.T, name, text string) {
		golden.Check(t, filepath.Join(testdata, "timelines", name+".txt"), draw(t, mustPass(t, parse(t, text))))
	})
}

func TestScenariosWithLaggingProxies(t *testing.T) {
	eachFile(t, "scenarios", func(t *testing.T, _, text string) {
		s := parse(t, text)
		s.ProxyLag = scenario.Duration(s.LongestSettle())
		mustPass(t, s)
	})
}

// Each trace is a run in which a search or a property once found a real fault.
func TestTraces(t *testing.T) {
	eachFile(t, "traces", func(t *testing.T, _, text string) { mustPass(t, parse(t, text)) })
}
