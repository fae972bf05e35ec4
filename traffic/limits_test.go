package traffic_test

import (
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/traffic"
)

// sticky goes after weights, which replaces the route.
func sticky(w *world) { w.routing.Routes[0].Sticky = true }

func alternating(w *world) { w.lanes[0].Alternates, w.lanes[1].Alternates = true, true }

func TestStickyClients(t *testing.T) {
	aborted := []change{retire("v2", 0), func(w *world) { w.want.Aborted = true }}
	next := []change{targetGroups, lane(traffic.Canary, "v1"), pods("v2", 0, 0)}
	promoted := []change{targetGroups, pods("v2", 4, 4), stable("v2", 4), canary("", 0, 0)}
	drained := []change{stable("v1", 0), pods("v1", 1, 1), pods("v2", 4, 4), canary("v2", 100, 4), weights(0, 100)}
	check(t,
		rule{"without them an idle lane loses its pods", with(aborted, alternating), "scale v2 0"},
		rule{"with them it follows stable first", with(aborted, alternating, sticky), "point canary v1"},
		rule{"and keeps a pod while stable has none", with(aborted, alternating, sticky, pods("v1", 4, 0)), "wait"},
		rule{"a lane is pointed only at ready pods", update(lane(traffic.Canary, "v1"), pods("v2", 1, 0), sticky), "wait"},
		rule{"stable keeps a pod at weight 0", with(drained, sticky), ""},
		rule{"as does its target group", with(drained, sticky, targetGroups), ""},

		rule{"an abort drops a target group with its weight", with(aborted, targetGroups, weights(75, 25), sticky), "shift [100 -1]"},
		rule{"but not onto a dead stable", with(aborted, targetGroups, sticky, pods("v1", 4, 0)), "wait"},
		rule{"nor are the pods taken from it", with(aborted, targetGroups, alternating, sticky, pods("v3", 1, 1), pods("v1", 4, 0)), "wait"},
		rule{"a dead canary loses its clients", update(targetGroups, weights(75, 25), sticky, pods("v2", 1, 0)), "shift [100 -1]"},
		rule{"an idle group is dropped before its pods go", with(aborted, targetGroups, alternating, sticky), "shift [100 -1]"},
		rule{"and stays out", with(aborted, targetGroups, alternating, weights(100, unnamed), sticky), "scale v2 0"},
		rule{"one that selects stable stays in", with(aborted, targetGroups, lane(traffic.Canary, "v1"), sticky), "scale v2 0"},

		rule{"for a new revision: drop", with(next, sticky), "shift [100 -1]"},
		rule{"settle", with(next, weights(100, unnamed), sticky, fresh("routes")), "wait"},
		rule{"repoint", with(next, weights(100, unnamed), sticky), "point canary v2"},
		rule{"name, but not at once", with(next, lane(traffic.Canary, "v2"), weights(100, unnamed), sticky, fresh("routes")), "wait"},
		rule{"name", with(next, lane(traffic.Canary, "v2"), weights(100, unnamed), sticky), "shift [100 0]"},
		rule{"and then grow", with(next, lane(traffic.Canary, "v2"), sticky), "scale v2 1"},

		rule{"the stable group is dropped before it is repointed", with(promoted, weights(0, 100), sticky), "shift [-1 100]"},
		rule{"and stays out, whatever the unit", with(promoted, weights(unnamed, 1), sticky, fresh("routes")), "wait"},
	)
}

func TestARouteNamesNoMoreLanesThanItMay(t *testing.T) {
	arms := []change{targetGroups, canary("", 0, 0), lane(traffic.Canary, "v1"), lane("old", "x1"), lane("new", "x2"), pods("x2", 0, 0), func(w *world) {
		w.want.Arms = []traffic.Arm{{Role: "new", Target: traffic.Target{Hash: "x2", Pods: 1}}}
	}}
	most := func(n int) change { return func(w *world) { w.routing.Routes[0].MaxLanes = n } }
	check(t,
		rule{"there is room", with(arms, weights(100, 0, 0, unnamed), most(4), fresh("routes")), "shift [100 0 0 0]"},
		rule{"the last arm is still named", with(arms, weights(100, 0, 0, unnamed), most(3), fresh("routes")), "wait"},
		rule{"it has been dropped", with(arms, weights(100, 0, 0, unnamed), most(3)), "shift [100 0 -1 0]"},
	)
}

func TestPodsRegisterWithoutARouter(t *testing.T) {
	balanced := func(w *world) { w.balanced = true }
	ready := func(v1, v2 time.Duration) change {
		return func(w *world) { w.revision("v1").FirstReady, w.revision("v2").FirstReady = now.Add(-v1), now.Add(-v2) }
	}
	replaced := []change{pool(1, 0), pods("v1", 1, 1), pods("v2", 4, 4), canary("v2", 100, 4), stable("v1", 0)}
	aborted := []change{pool(1, 0), balanced, canary("v2", 0, 0), func(w *world) { w.want.Aborted = true }}
	restarted := []change{pool(1, 0), canary("", 0, 0), pods("v2", 0, 0), func(w *world) { w.revision("v1").Outdated, w.revision("v1").LastReady = 3, now }}
	check(t,
		rule{"the last old pod goes at once", with(replaced, ready(time.Hour, time.Second)), "scale v1 0"},
		rule{"but not before a new one has registered", with(replaced, balanced, ready(time.Hour, time.Second)), "wait"},
		rule{"it has", with(replaced, balanced, ready(time.Hour, time.Minute)), "scale v1 0"},
		rule{"its pods were not seen", with(replaced, balanced, fresh("pods/v2")), "wait"},
		rule{"an abort does not wait for a stable that is further along", with(aborted, ready(2*time.Second, time.Second), fresh("pods")), "scale v2 0"},
		rule{"only for one that has just come back", with(aborted, ready(time.Second, time.Hour)), "wait"},
		rule{"a restart goes on at once", with(restarted), "evict v1 1"},
		rule{"but not before the last new pod has registered", with(restarted, balanced), "wait"},
	)
}
