package traffic_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

// promoted is the end of an update to v2, with all the traffic on the canary lane.
func promoted(w *world) {
	for _, c := range []change{pods("v2", 4, 4), weights(0, 100), stable("v2", 4), canary("", 0, 0), retire("v1", 0)} {
		c(w)
	}
}

// guardedRevisions returns the revisions that a plan's moves are guarded by, and
// those of a report that decides. v0 has no pods, and is not in the picture.
func guardedRevisions(plan traffic.Plan) (moves, report string) {
	w := traffic.Writes{
		Owner: patch.Guard{Object: patch.Ref{Name: "owner"}}, Decides: true, Report: []patch.Write{{Target: patch.Ref{Name: "owner"}}},
		Scales: map[string]patch.Write{}, Hashes: map[patch.Ref]string{}, Evictions: make([]patch.Write, len(plan.Evictions)),
	}
	for _, hash := range []string{"v0", "v1", "v2", "v3"} {
		ref := patch.Ref{Name: hash}
		w.Guards, w.Hashes[ref], w.Scales[hash] = append(w.Guards, patch.Guard{Object: ref}), hash, patch.Write{}
	}
	picked := map[bool][]string{}
	for _, group := range plan.Order(w).Groups {
		for _, guard := range group.Guards {
			if isReport := group.Name == "report"; w.Hashes[guard] != "" && !slices.Contains(picked[isReport], guard.Name) {
				picked[isReport] = append(picked[isReport], guard.Name)
			}
		}
	}
	return strings.Join(picked[false], " "), strings.Join(picked[true], " ")
}

func TestAMoveIsGuardedByThePodsThatItCountsOn(t *testing.T) {
	const all, both = "v0 v1 v2 v3", "v1 v2"
	for name, test := range map[string]struct {
		world                 *world
		moves, guards, report string
	}{
		"a share for the canary":        {update(), "shift [75 25]", "v2", both},
		"pods for the canary":           {update(pods("v2", 0, 0), lane(traffic.Canary, "v1")), "scale v2 1", "v2", both},
		"an idle lane for the canary":   {update(lane(traffic.Canary, "v1")), "point canary v2", "v2", both},
		"an idle lane for stable":       {update(promoted), "point stable v2", "v2", both},
		"all the traffic for stable":    {update(promoted, lane(traffic.Stable, "v2")), "shift [100 0], scale v1 0", "v2", both},
		"a share back to stable":        {update(weights(50, 50)), "shift [75 25]", both, both},
		"a route that closes":           {update(weights(75, 25), openRoute), "routes 0", both, both},
		"stable shrinks":                {update(weights(75, 25), stable("v1", 3)), "scale v1 3", both, both},
		"the canary shrinks":            {update(weights(75, 25), pods("v2", 2, 2)), "scale v2 1", both, both},
		"a lane for stable in mid-step": {update(pods("v3", 1, 0), canary("v3", 25, 1)), "point canary v1", "v1 v2 v3", "v1 v2 v3"},
		"a busy lane":                   {update(weights(75, 25), pods("v3", 1, 1), canary("v3", 25, 1)), "point canary v3", "v1 v2 v3", "v1 v2 v3"},
		"relief of a weaker revision": {
			update(weights(0, 100), pods("v1", 4, 3), retire("v2", 0)), "shift [100 0]", both, both,
		},
		"an eviction": {
			update(weights(75, 25), func(w *world) { w.revision("v1").Outdated = 4 }), "evict v1 1", both, both,
		},
		"target groups":        {update(targetGroups), "shift [75 25]", both, both},
		"a load balancer":      {update(func(w *world) { w.balanced = true }), "shift [75 25]", both, both},
		"an unpinned lane":     {update(lane(traffic.Canary, "")), "point canary v2", all, all},
		"a lane at no pods":    {update(lane(traffic.Canary, "v0")), "point canary v2", all, all},
		"a lane that unpins":   {update(pods("v2", 0, 0), lane(traffic.Canary, "v1"), func(w *world) { w.want.GatedCanary = true }), "point canary *, scale v2 1", all, all},
		"no router":            {update(pods("v2", 0, 0), pool(1, 0)), "scale v2 1", all, all},
		"a bound on the surge": {update(func(w *world) { w.want.KeepToSurge, w.want.MaxSurge = true, 1 }), "shift [75 25]", all, all},
		"an adopted workload":  {update(func(w *world) { w.revision("v1").Origin = traffic.Adopted }), "shift [75 25]", all, all},
	} {
		if got := test.world.moves(); got != test.moves {
			t.Errorf("%s: the moves are %q, want %q", name, got, test.moves)
		}
		if moves, report := guardedRevisions(test.world.plan()); moves != test.guards || report != test.report {
			t.Errorf("%s: the moves are guarded by %q and the report by %q, want %q and %q", name, moves, report, test.guards, test.report)
		}
	}
}

func TestAWriteThatCouldHarmUnseenIsRecordedFirst(t *testing.T) {
	for name, test := range map[string]struct {
		world *world
		due   bool
	}{
		"a share for the canary":            {update(func(w *world) { w.want.Repair = true }), true},
		"a share back, beside a canary":     {update(weights(50, 50)), true},
		"a lane from an earlier canary":     {update(pods("v3", 1, 1), canary("v3", 25, 1)), true},
		"a pin":                             {update(lane(traffic.Canary, "")), true},
		"a share for a stable that's short": {update(promoted, lane(traffic.Stable, "v2"), pods("v2", 4, 3)), true},
		"a return to stable":                {update(weights(75, 25), retire("v2", 0)), true},
		"an idle lane from stable":          {update(lane(traffic.Canary, "v1")), false},
		"an idle lane for stable":           {update(promoted), false},
		"all the traffic for stable":        {update(promoted, lane(traffic.Stable, "v2")), false},
	} {
		w := test.world
		w.routing.Guards = []patch.Guard{{ResourceVersion: "7"}}
		for i := range w.lanes {
			w.lanes[i].ResourceVersion = "7"
		}
		if plan := w.plan(); len(plan.Changes.Writes) == 0 || plan.RecordDue != test.due || strings.Contains(plan.Record, "!7") != test.due {
			t.Errorf("%s: after %q the record is %q, due %t; want due %t", name, w.moves(), plan.Record, plan.RecordDue, test.due)
		}
	}
}

func TestARaiseIsAnnouncedWhileItWaits(t *testing.T) {
	growing := []change{weights(75, 25), canary("v2", 50, 2), pods("v2", 2, 1)}
	// planAt plans with a record, while the router has a version.
	planAt := func(w *world, record, version string, at time.Time) traffic.Plan {
		w.routing.Guards = []patch.Guard{{ResourceVersion: version}}
		picture := w.picture()
		picture.Record = record
		return next(picture, w.want, at)
	}
	quiet := planAt(update(weights(75, 25)), "", "7", now.Add(-time.Hour)).Record
	announcing := planAt(with(growing), quiet, "7", now)
	if !strings.Contains(announcing.Record, "!7") || announcing.RecordDue {
		t.Fatalf("the record is %q, due %t; want it to have the version, and to wait for another write", announcing.Record, announcing.RecordDue)
	}
	for name, test := range map[string]struct {
		world                   *world
		record, version         string
		writes, hasVersion, due bool
	}{
		"the raise needs no record":       {with(growing, pods("v2", 2, 2)), announcing.Record, "7", true, true, false},
		"unless the router was edited":    {with(growing, pods("v2", 2, 2)), announcing.Record, "8", true, true, true},
		"an edit ends the announcement":   {with(growing), announcing.Record, "8", false, false, false},
		"none while something else waits": {with(growing, pods("v0", 1, 1), retire("v0", time.Minute), func(w *world) { w.revision("v0").ScaleDownAt = now.Add(time.Second) }), quiet, "7", false, false, false},
		"none for a repair":               {with(growing, func(w *world) { w.want.Repair = true }), quiet, "7", false, false, false},
		"none for pods alone":             {with(growing, weights(50, 50)), planAt(with(growing, weights(50, 50)), "", "7", now.Add(-time.Hour)).Record, "7", false, false, false},
	} {
		plan := planAt(test.world, test.record, test.version, now)
		if len(plan.Changes.Writes) > 0 != test.writes || strings.Contains(plan.Record, "!"+test.version) != test.hasVersion || plan.RecordDue != test.due {
			t.Errorf("%s: the writes are %v and the record is %q, due %t", name, plan.Changes.Writes, plan.Record, plan.RecordDue)
		}
	}
}
