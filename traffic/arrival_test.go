package traffic_test

import (
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/traffic"
)

// moment is a plan, some time after the last, with a sign of each change that it awaits.
type moment struct {
	after time.Duration
	sign  traffic.Arrival
	edit  change
	moves string
}

func TestSigns(t *testing.T) {
	const shift, shrink, long = "shift [75 25]", "scale v0 0", time.Hour
	// In these two the canary lane has just been pointed at v2.
	raising := func(more ...change) *world { return with(more, fresh("canary")) }
	shrinking := func() *world { return raising(weights(75, 25), pods("v0", 2, 2), retire("v0", 0)) }
	behind := func(why string) change { return func(w *world) { w.routing.Behind = why } }
	abort := func(w *world) { w.want.Aborted, w.want.Canary.Weight = true, 0 }
	for name, test := range map[string]struct {
		world   *world
		moments []moment
	}{
		"with none the timer decides": {raising(), []moment{{moves: "wait"}, {after: 12 * time.Second, moves: shift}}},
		"an arrival ends the wait":    {shrinking(), []moment{{moves: "wait"}, {sign: traffic.Arrived, moves: shrink}, {moves: shrink}}},
		"but not for a target group":  {raising(targetGroups), []moment{{sign: traffic.Arrived, moves: "wait"}}},
		"weights follow a queued change, and no later one": {update(lane(traffic.Canary, "gone")), []moment{
			{moves: "point canary v2"}, {edit: lane(traffic.Canary, "v2"), moves: "wait"}, {sign: traffic.Queued, moves: shift},
			{edit: lane(traffic.Canary, "gone"), moves: "point canary v2"}, {edit: lane(traffic.Canary, "v2"), moves: "wait"},
		}},
		"pods do not": {update(weights(75, 25), pods("v0", 2, 2), retire("v0", 0), lane(traffic.Canary, "v0")), []moment{
			{moves: "point canary v2"}, {edit: lane(traffic.Canary, "v2"), sign: traffic.Queued, moves: "wait"}, {after: 12 * time.Second, moves: shrink},
		}},
		"the timer starts when a change is no longer pending": {shrinking(), []moment{
			{sign: traffic.Pending, moves: "wait"}, {after: long, sign: traffic.Pending, moves: "wait"}, {after: long, moves: "wait"},
			{after: 11 * time.Second, moves: "wait"}, {after: time.Second, moves: shrink},
		}},
		"a router that is behind outranks a sign": {shrinking(), []moment{
			{edit: behind("it is down"), sign: traffic.Arrived, moves: "wait"}, {after: long, moves: "wait"}, {edit: behind(""), sign: traffic.Arrived, moves: shrink},
		}},
		"an abort waits for none": {update(weights(75, 25), lane(traffic.Stable, "gone")), []moment{
			{moves: "point stable v1"}, {edit: lane(traffic.Stable, "v1"), sign: traffic.Pending}, {after: long, edit: abort, sign: traffic.Pending, moves: "shift [100 0]"},
		}},
		"nor does the cure of an overload": {update(weights(0, 100), canary("v2", 100, 4), pods("v2", 4, 4), lane(traffic.Stable, "gone")), []moment{
			{moves: "point stable v1"}, {edit: lane(traffic.Stable, "v1"), sign: traffic.Pending}, {after: long, edit: pods("v2", 4, 1), sign: traffic.Pending, moves: "shift [75 25]"},
		}},
		"a rejected route gets no weight": {update(func(w *world) { w.routing.Rejected = "no grant" }), []moment{{moves: "wait"}}},
	} {
		at, record := now, test.world.lastRecord()
		for i, m := range test.moments {
			if at = at.Add(m.after); m.edit != nil {
				m.edit(test.world)
			}
			picture := test.world.picture()
			picture.Record = record
			// A sign of another version comes first.
			signs := []traffic.Sign{{Change: "subset/canary@2029-01-01T00:00:00Z", Arrival: traffic.Arrived}}
			for _, change := range next(picture, test.world.want, at).Awaited {
				signs = append(signs, traffic.Sign{Change: change.ID, Arrival: m.sign})
			}
			plan, err := traffic.Next(picture, test.world.want, at, traffic.Options{Signs: signs})
			if got := movesOf(plan); err != nil || m.moves != "" && got != m.moves || m.sign == traffic.Pending && plan.Reached && !test.world.want.Aborted {
				t.Errorf("%s, plan %d: got %q, want %q; reached %t, %v", name, i+1, got, m.moves, plan.Reached, err)
			}
			record = plan.Record
		}
	}
}
