package traffic_test

import (
	"strings"
	"testing"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// promoted is the end of an update to v2, with all the traffic on the canary lane.
func promoted(w *world) {
	for _, c := range []change{pods("v2", 4, 4), weights(0, 100), stable("v2", 4), canary("", 0, 0), retire("v1", 0)} {
		c(w)
	}
}

func TestEveryWriteIsRecordedFirst(t *testing.T) {
	for name, w := range map[string]*world{
		"a share for the canary":            update(func(w *world) { w.want.Repair = true }),
		"a share back, beside a canary":     update(weights(50, 50)),
		"a lane from an earlier canary":     update(pods("v3", 1, 1), canary("v3", 25, 1)),
		"a pin":                             update(lane(traffic.Canary, "")),
		"a share for a stable that's short": update(promoted, lane(traffic.Stable, "v2"), pods("v2", 4, 3)),
		"a return to stable":                update(weights(75, 25), retire("v2", 0)),
		"an idle lane from stable":          update(lane(traffic.Canary, "v1")),
		"an idle lane for stable":           update(promoted),
		"all the traffic for stable":        update(promoted, lane(traffic.Stable, "v2")),
	} {
		w.routing.Guards = []patch.Guard{{ResourceVersion: "7"}}
		for i := range w.lanes {
			w.lanes[i].ResourceVersion = "7"
		}
		if plan := w.plan(); len(plan.Changes.Writes) == 0 || !plan.RecordDue || !strings.Contains(plan.Record, "@7") {
			t.Errorf("%s: after %q the record is %q, due %t", name, w.moves(), plan.Record, plan.RecordDue)
		}
	}
}
