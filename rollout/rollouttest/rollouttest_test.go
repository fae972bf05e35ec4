package rollouttest_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	_ "github.com/trafficshift/trafficshift/internal/golden"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

func TestSimulatePlainManifests(t *testing.T) {
	timeline, err := rollouttest.Simulate([]byte(manifests))
	if err != nil || !strings.Contains(timeline, "web:v2") {
		t.Errorf("%v\n%s", err, timeline)
	}
	if _, err := rollouttest.Simulate([]byte("kind: Secret")); err == nil || !strings.Contains(err.Error(), "no Rollout") {
		t.Errorf("without a Rollout: %v", err)
	}
}

func TestExploreNeverCallsACutShortSearchSound(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := rollouttest.Explore(ctx, []byte(manifests), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestExploreEndsWithAScenario(t *testing.T) {
	err := rollouttest.Explore(t.Context(), []byte(strings.Replace(manifests, "setWeight: 25", "setWeight: 250", 1)), 1)
	if err == nil {
		t.Fatal("an invalid Rollout passed")
	}
	_, trace, _ := strings.Cut(err.Error(), "\n\n")
	if _, err := rollouttest.Simulate([]byte(trace)); err == nil || !strings.Contains(err.Error(), "setWeight") {
		t.Errorf("replaying the trace: %v\n%s", err, trace)
	}
}
