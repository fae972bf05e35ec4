package main

import (
	"testing"

	_ "github.com/trafficshift/trafficshift/internal/dev/golden" // for -update
)

func TestTheListIsUpToDate(t *testing.T) {
	t.Chdir("../../..")
	for _, s := range safeguards {
		if _, err := writeOverlay(t.TempDir(), s); err != nil {
			t.Errorf("%s: %v", s.name, err)
		}
	}
}
