package play

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/e2e/internal/cluster"
	"github.com/trafficshift/trafficshift/e2e/internal/load"
	"github.com/trafficshift/trafficshift/e2e/internal/script"
	"github.com/trafficshift/trafficshift/internal/manifest"
	"github.com/trafficshift/trafficshift/sim/scenario"
)

func abortScript(t *testing.T) *script.Script {
	t.Helper()
	documents, err := manifest.Load([]string{"../../../testdata/scenarios/abort.yaml"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Parse(documents)
	if err != nil {
		t.Fatal(err)
	}
	prepared, err := script.Prepare(s)
	if err != nil {
		t.Fatal(err)
	}
	return prepared
}

func TestVerdict(t *testing.T) {
	s, start := abortScript(t), time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)
	answered, failed := load.Sample{Version: "web:v1"}, load.Sample{Err: errors.New("refused")}
	half := load.Shares{"web:v1": 50, "web:v2": 50}
	for name, c := range map[string]struct {
		samples  load.Samples
		measured load.Shares
		want     []string
	}{
		"a failure before the first answer": {load.Samples{failed, answered}, half, nil},
		"a failure after it":                {load.Samples{answered, failed}, half, []string{"lost"}},
		"no answer at all":                  {load.Samples{failed, failed}, half, []string{"lost"}},
		"other shares than the simulator's": {load.Samples{answered}, load.Shares{"web:v1": 55, "web:v2": 45}, []string{"differs"}},
	} {
		for i := range c.samples {
			c.samples[i].Sent = start.Add(time.Duration(i) * time.Second)
			c.samples[i].Ended = c.samples[i].Sent
		}
		report := newReport(s, &record{
			start: start, end: start.Add(time.Minute), moments: []cluster.Moment{{At: start}}, samples: []load.Samples{c.samples},
			rests: []rest{{at: start, simulated: half, measured: c.measured, requests: restRequests}},
		})
		var rules []string
		for _, v := range report.Timeline.Violations {
			rules = append(rules, v.Rule)
		}
		if !slices.Equal(rules, c.want) {
			t.Errorf("%s breaks %q, want %q", name, rules, c.want)
		}
	}
}
