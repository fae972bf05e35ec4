package rollout_test

import (
	"os"
	"testing"

	"github.com/trafficshift/trafficshift/internal/dev/golden"
	"github.com/trafficshift/trafficshift/rollout/rollouttest"
)

// A scenario has one Rollout, so this plays plain manifests.
func TestTwoRolloutsShareAVirtualService(t *testing.T) {
	manifests, err := os.ReadFile("../testdata/examples/shared-virtualservice.yaml")
	if err != nil {
		t.Fatal(err)
	}
	result, err := rollouttest.Simulate(t.Context(), manifests, rollouttest.Options{})
	if err != nil {
		t.Error(err)
	}
	golden.Check(t, "testdata/shared-virtualservice.txt", []byte(result.Timeline))
}
