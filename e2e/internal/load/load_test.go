package load

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

var (
	start      = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	errRefused = errors.New("refused")
)

// samplesOf returns a stream's requests for some time. A request for which
// answer gives no version fails.
func samplesOf(length time.Duration, answer func(at time.Duration) string) Samples {
	var samples Samples
	for at := time.Duration(0); at < length; at += time.Second / Rate {
		s := Sample{Sent: start.Add(at), Ended: start.Add(at + time.Millisecond), Version: answer(at)}
		if s.Version == "" {
			s.Err = errRefused
		}
		samples = append(samples, s)
	}
	return samples
}

func TestOnlyFailuresBeforeTheFirstAnswerAreEarly(t *testing.T) {
	failures := samplesOf(3*time.Second, func(at time.Duration) string {
		if at < time.Second || at == 2*time.Second {
			return ""
		}
		return "v1"
	}).Failures()
	if len(failures.Early) != Rate || len(failures.Lost) != 1 {
		t.Errorf("%d early and %d lost, want %d and 1", len(failures.Early), len(failures.Lost), Rate)
	}
}

func TestSharesAgreeWithinSamplingError(t *testing.T) {
	half := Shares{"v1": 50, "v2": 50}
	for name, c := range map[string]struct {
		simulated, measured Shares
		n                   int
		want                bool
	}{
		"3 points off in 4000":           {half, Shares{"v1": 53, "v2": 47}, 4000, true},
		"4 points off in 4000":           {half, Shares{"v1": 54, "v2": 46}, 4000, false},
		"4 points off in 400":            {half, Shares{"v1": 54, "v2": 46}, 400, true},
		"one answer by a third version":  {half, Shares{"v1": 50, "v2": 49.975, "v3": 0.025}, 4000, false},
		"one failure":                    {Shares{"v1": 100}, Shares{"v1": 99.975, Unanswered: 0.025}, 4000, false},
		"thirds that add up to over 100": {Shares{"v1": 100.00000000000001}, Shares{"v1": 100}, 4000, true},
		"no requests":                    {half, Shares{}, 0, false},
	} {
		if got := c.simulated.Explains(c.measured, c.n); got != c.want {
			t.Errorf("%s: Explains is %t", name, got)
		}
	}
}

func TestPeriodsShowABriefChangeAndASingleFailure(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	periods := samplesOf(30*time.Second, func(at time.Duration) string {
		switch {
		case at == 20*time.Second:
			return ""
		case random.IntN(4) > 0 || at >= 10*time.Second && at < 12*time.Second:
			return "v1"
		}
		return "v2"
	}).Periods()
	var starts []time.Duration
	for _, p := range periods {
		starts = append(starts, p.From.Sub(start))
	}
	if want := []time.Duration{0, 10 * time.Second, 12 * time.Second, 20 * time.Second, 20*time.Second + window}; !slices.Equal(starts, want) {
		t.Errorf("periods start at %v, want %v", starts, want)
	}
}

func TestLeastRateFindsAGap(t *testing.T) {
	samples := samplesOf(4500*time.Millisecond, func(time.Duration) string { return "v1" })
	if got := slices.Delete(samples, Rate, Rate+60).LeastRate(); got != Rate-60 {
		t.Errorf("the least rate is %d, want %d", got, Rate-60)
	}
}

func TestAStreamKeepsItsRateWhileRequestsHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stream := Start(t.Context(), func(ctx context.Context) (string, error) {
			<-ctx.Done()
			return "", ctx.Err()
		})
		time.Sleep(3 * time.Second)
		samples := stream.Stop()
		if rate, shares := samples.LeastRate(), samples.Shares(); rate != Rate || shares.Distance(Shares{Unanswered: 100}) > 1e-6 {
			t.Errorf("%d requests a second, with %s", rate, shares)
		}
	})
}
