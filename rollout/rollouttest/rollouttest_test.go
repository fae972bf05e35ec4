package rollouttest_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

type test func(context.Context, []byte, rollouttest.Options) (rollouttest.Result, error)

func TestSimulatePlainManifests(t *testing.T) {
	result, err := rollouttest.Simulate(t.Context(), []byte(manifests), rollouttest.Options{})
	if err != nil || !strings.Contains(result.Timeline, "web:v2") {
		t.Errorf("%v\n%s", err, result.Timeline)
	}
}

func TestErrorsTellTheirKind(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, run := range map[string]test{"Simulate": rollouttest.Simulate, "Explore": rollouttest.Explore} {
		if _, err := run(ended, []byte(manifests), rollouttest.Options{}); !errors.Is(err, rollouttest.ErrIncomplete) || !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cut short: %v", name, err)
		}
		if _, err := run(t.Context(), []byte("kind: Secret"), rollouttest.Options{}); err == nil || errors.Is(err, rollouttest.ErrViolation) {
			t.Errorf("%s, without a Rollout: %v", name, err)
		}
	}
}

func TestExploreEndsWithAScenario(t *testing.T) {
	invalid := strings.Replace(manifests, "setWeight: 25", "setWeight: 250", 1)
	result, err := rollouttest.Explore(t.Context(), []byte(invalid), rollouttest.Options{})
	if !errors.Is(err, rollouttest.ErrViolation) || !strings.Contains(result.Timeline, "Degraded") {
		t.Fatalf("%v\n%s", err, result.Timeline)
	}
	found, trace, _ := strings.Cut(err.Error(), "\n\n")
	if _, err := rollouttest.Simulate(t.Context(), []byte(trace), rollouttest.Options{}); err == nil || err.Error() != found {
		t.Errorf("the search found %s, and its trace gives %v\n%s", found, err, trace)
	}
}
