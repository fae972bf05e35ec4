package delay

import (
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
)

func TestAChangeHasArrivedAfterTheOldVersionsLastAnswer(t *testing.T) {
	var samples load.Samples
	for i := range 40 {
		samples = append(samples, load.Sample{Sent: time.Unix(int64(i), 0), Version: "b"})
	}
	samples[0].Version, samples[9].Version = "a", "a"
	if at, arrived := arrival(samples, "b"); !arrived || at.Unix() != 10 {
		t.Errorf("got %d and %t, want 10 and true", at.Unix(), arrived)
	}
	if _, arrived := arrival(samples[:20], "b"); arrived {
		t.Error("ten answers were taken as proof")
	}
}
