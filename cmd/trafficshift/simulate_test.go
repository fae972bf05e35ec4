package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/sim/fixture"
)

func TestSimulatePlainManifests(t *testing.T) {
	golden.Check(t, "testdata/cli/simulate-example.txt", []byte(execute(t, exitFine, "", "simulate", "-f", example)))
}

func TestSimulateNamesWhatIsMissing(t *testing.T) {
	rolloutOnly, _, _ := strings.Cut(edited(t, example), "---")
	golden.Check(t, "testdata/cli/simulate-incomplete.txt", []byte(execute(t, exitFinding, rolloutOnly, "simulate", "-f", "-")))
}

func TestSimulateFailedScenario(t *testing.T) {
	checkOutput(t, "testdata/cli/simulate-failed", exitFinding, "", "simulate", "-f", "testdata/cli/simulate-failed.yaml")
}

func TestPictureInTheREADME(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "adoption.svg")
	execute(t, exitFine, "", "simulate", "-f", "testdata/scenarios/adopt-deployment.yaml", "--svg", picture)
	golden.Check(t, "docs/adoption.svg", []byte(edited(t, picture)))
}

func TestIndependentRolloutsGetATimelineEach(t *testing.T) {
	manifests := fixture.App{Router: fixture.NoRouter, Replicas: 1}.Named("api") + fixture.App{Router: fixture.BlueGreen, Replicas: 1}.Named("shop")
	golden.Check(t, "testdata/cli/simulate-independent.txt", []byte(execute(t, exitFine, manifests, "simulate", "-f", "-")))
}
