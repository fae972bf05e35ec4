package play

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/e2e/internal/script"
	"github.com/trafficshift/trafficshift/sim"
	"github.com/trafficshift/trafficshift/sim/timeline"
)

// Report is a script that has been played.
type Report struct {
	Totals Totals
	// Timeline has measured shares, where the simulator's has computed ones.
	Timeline *sim.Result
}

// Totals are the figures of a run, over all its kinds of request.
type Totals struct {
	Sent int
	// Lost and Early are as in [load.Failures].
	Lost, Early int
	// Outage is the time from the first lost request of a kind to its last.
	Outage time.Duration
	// Waited is for how long the first Rollout's updates have waited for proxies.
	Waited time.Duration
	// LeastRate is the fewest requests of one kind in any second.
	LeastRate int
	// Rests counts the comparisons with the simulator, and Distance is the
	// largest difference in any of them, in percentage points.
	Rests    int
	Distance float64
	// Validated counts the versions of objects that the proxy was asked about.
	Validated int
}

func newReport(s *script.Script, r *record) *Report {
	totals, faults := Totals{Rests: len(r.rests), Validated: r.validated}, append(usersFaults(r), r.faults...)
	totals.Waited = waitedForProxies(r.moments, s.Scenario.Rollouts()[0])
	var rates []int
	count := func(samples load.Samples, request string) {
		failures := samples.Failures()
		totals.Sent += len(samples)
		totals.Lost += len(failures.Lost)
		totals.Early += len(failures.Early)
		rates = append(rates, samples.LeastRate())
		if lost := failures.Lost; len(lost) > 0 {
			span := lost[len(lost)-1].Sent.Sub(lost[0].Sent).Round(time.Millisecond)
			totals.Outage = max(totals.Outage, span)
			faults = append(faults, fault{event{lost[0].Sent, fmt.Sprintf("%d of %s failed within %s, the first with: %v", len(lost), request, span, lost[0].Err)}, "lost"})
		}
		if len(failures.Early) == len(samples) {
			faults = append(faults, fault{event{r.end, fmt.Sprintf("no %s was ever answered", request)}, "lost"})
		}
	}
	for i, samples := range r.samples {
		count(samples, s.Requests[i].String())
	}
	if r.users != nil {
		count(r.users, s.Requests[0].String()+" by a sticky user")
	}
	totals.LeastRate = slices.Min(rates)
	for _, rest := range r.rests {
		if totals.Distance = max(totals.Distance, rest.simulated.Distance(rest.measured)); !rest.agrees() {
			faults = append(faults, fault{event{rest.at, rest.String()}, "differs"})
		}
	}
	return &Report{totals, timelineOf(s, r, faults)}
}

// Text writes the timeline, and then the totals.
func (r *Report) Text(w io.Writer) error {
	if err := timeline.Text(w, r.Timeline); err != nil {
		return err
	}
	t := r.Totals
	_, err := fmt.Fprintf(w, `
requests sent     %d (%d a second of each kind; %d in the slowest second)
requests lost     %d, within %s
failed early      %d, before the first answer
rests compared    %d, at most %.1f points from the simulator
objects validated %d
`, t.Sent, load.Rate, t.LeastRate, t.Lost, t.Outage, t.Early, t.Rests, t.Distance, t.Validated)
	return err
}
