package traffic_test

import (
	"slices"
	"testing"
	"time"

	"github.com/trafficshift/trafficshift/traffic"
)

const unnamed = traffic.Unnamed

// rule is a situation, and the moves that it must give.
type rule struct {
	name  string
	world *world
	moves string
}

func check(t *testing.T, rules ...rule) {
	t.Helper()
	for _, r := range rules {
		if got := r.world.moves(); got != r.moves {
			t.Errorf("%s: got %q, want %q", r.name, got, r.moves)
		}
	}
}

func with(base []change, more ...change) *world { return update(slices.Concat(base, more)...) }

func TestRaising(t *testing.T) {
	needs := func(n int32) change { return func(w *world) { w.want.Canary.MinReady = n } }
	check(t,
		rule{"covered", update(), "shift [75 25]"},
		rule{"at rest", update(weights(75, 25)), ""},
		rule{"a share moves whole", update(canary("v2", 50, 2), pods("v2", 2, 1)), "wait"},
		rule{"or in parts, within a surge", update(canary("v2", 50, 2), pods("v2", 2, 1), func(w *world) { w.want.MaxSurge = new(int32(1)) }), "shift [75 25]"},
		rule{"all wanted pods first", update(canary("v2", 25, 2), pods("v2", 2, 1)), "wait"},
		rule{"too few wanted", update(canary("v2", 50, 1)), "wait"},
		rule{"fewer pods by request", update(canary("v2", 50, 1), needs(1)), "shift [50 50]"},
		rule{"the lane has just changed", update(fresh("canary")), "wait"},
		rule{"stable may still be unpinned somewhere", update(fresh("stable")), "wait"},
		rule{"stable is unpinned", update(lane(traffic.Stable, ""), pods("v1", 4, 3)), "wait"},
		rule{"a step follows the last at once", update(fresh("routes")), "shift [75 25]"},
		rule{"the canary's first pod is new", update(fresh("pods/v2")), "wait"},
		rule{"a dead stable does not block it", update(pods("v1", 4, 0)), "shift [75 25]"},
		rule{"something is unknown", update(func(w *world) { w.partial = true }), "wait"},
		rule{"a foreign share stays", update(weights(80, 0), func(w *world) { w.routing.Routes[0].Foreign = 20 }), "shift [60 20]"},
		rule{"a target group is named first", update(targetGroups, weights(100, unnamed)), "shift [100 0]"},
		rule{"the stable one too, whatever the unit", update(targetGroups, weights(unnamed, 1)), "shift [0 100]"},
	)
}

func TestLowering(t *testing.T) {
	aborted := []change{pods("v2", 3, 3), weights(25, 75), retire("v2", time.Minute)}
	open := []change{weights(75, 25), lane(traffic.Stable, ""), retire("v2", 0), func(w *world) { w.want.Unpinned = true }}
	check(t,
		rule{"at once", with(aborted, fresh("routes", "canary")), "shift [100 0]"},
		rule{"in the parts that are covered, less the slack", with(aborted, pods("v1", 4, 2)), "shift [75 25]"},
		rule{"and fewer while the canary may still be unpinned", with(aborted, pods("v1", 4, 2), fresh("canary")), "shift [58 42]"},
		rule{"within the slack", with(aborted, pods("v1", 4, 3), func(w *world) { w.want.Stable.MinReady = 3 }), "shift [100 0]"},
		rule{"off pods that are worse off", with(aborted, pods("v1", 4, 2), pods("v2", 3, 1)), "shift [100 0]"},
		rule{"off a dead canary", update(pods("v1", 4, 1), pods("v2", 1, 0), weights(75, 25), fresh("canary")), "shift [100 0]"},
		rule{"a dead lane may even reach unwanted pods", with(open, pods("v0", 1, 1), pods("v2", 0, 0)), "point canary *"},
		rule{"but not off pods that serve", with(open, pods("v0", 1, 1)), "wait"},
		rule{"not onto a dead stable", with(aborted, pods("v1", 4, 0)), "wait"},
		rule{"not even from a dead canary", with(aborted, pods("v1", 4, 0), pods("v2", 3, 0)), "wait"},
		rule{"or a missing one", update(pods("v1", 4, 0), weights(75, 25), func(w *world) { w.lanes[1].Missing = true }), "wait"},
		rule{"not to a lane that has just changed", with(aborted, fresh("stable")), "wait"},
		rule{"not to an older revision", with(aborted, pods("v0", 4, 4), lane(traffic.Stable, "v0"), pods("v1", 4, 0)), "wait"},
		rule{"a shrunken stable grows back", update(stable("v1", 1), pods("v1", 1, 1), lane(traffic.Stable, ""), canary("v2", 75, 3), pods("v2", 3, 3)), "scale v1 4"},
	)
}

func TestPointing(t *testing.T) {
	idle := []change{lane(traffic.Canary, "v1")}
	superseded := []change{weights(50, 50), pods("v1", 4, 2), pods("v2", 2, 2), retire("v2", 0), pods("v3", 2, 2), canary("v3", 50, 2)}
	promoted := []change{weights(0, 100), pods("v2", 4, 4), stable("v2", 4), canary("", 0, 0)}
	unrouted := []change{pool(1, 0), func(w *world) { lane(traffic.Stable, "v1")(w); w.routing.Lanes = nil }, stable("v2", 4), canary("", 0, 0)}
	halved := []change{weights(50, 50), stable("v1", 2), pods("v1", 2, 2), canary("v2", 50, 2), pods("v2", 2, 2)}
	check(t,
		rule{"an idle lane", with(idle), "point canary v2"},
		rule{"not before a pod is ready", with(idle, pods("v2", 1, 0)), "wait"},
		rule{"not while old weights are about", with(idle, fresh("routes")), "wait"},
		rule{"whatever another lane held", with(idle, fresh("stable")), "point canary v2"},
		rule{"under traffic that is covered and allowed", with(superseded), "point canary v3"},
		rule{"or within the slack of it, to leave a withdrawn revision", with(superseded, pods("v3", 2, 1)), "point canary v3"},
		rule{"if that is not allowed, the weight falls first", with(superseded, canary("v3", 25, 2)), "shift [75 25]"},
		rule{"as does a busy target group's", with(superseded, targetGroups), "shift [75 25]"},
		rule{"an idle one before its pods exist", with(idle, targetGroups, pods("v2", 0, 0)), "point canary v2"},
		rule{"stable after a promotion", with(promoted), "point stable v2"},
		rule{"stable never at a dead revision: its traffic goes back", with(promoted, pods("v2", 4, 0)), "shift [100 0]"},
		rule{"but with no replicas it may", with(promoted, pods("v2", 0, 0), stable("v2", 0), func(w *world) { w.want.Replicas = 0 }), "point stable v2"},
		rule{"a busy stable target group is emptied first", with(promoted, targetGroups, weights(100, 0)), "shift [0 100]"},
		rule{"an unpinned stable at once", update(lane(traffic.Stable, ""), fresh("routes", "stable", "canary")), "point stable v1"},
		rule{"a shrunken one once the canary lane is known", with(halved, lane(traffic.Stable, ""), fresh("stable")), "point stable v1"},
		rule{"and not before", with(halved, lane(traffic.Stable, ""), fresh("stable", "canary")), "wait"},
		rule{"unless old weights could overload it", update(lane(traffic.Stable, ""), pods("v1", 4, 2), weights(0, 100), pods("v2", 4, 4), canary("v2", 100, 4), fresh("routes")), "wait"},
		rule{"or its pods are still registering", update(lane(traffic.Stable, ""), targetGroups, fresh("stable")), "wait"},
		rule{"a pin that drops no pod needs no cover", update(lane(traffic.Stable, ""), pods("v1", 4, 1), pods("v2", 1, 0)), "point stable v1"},
		rule{"two busy lanes, if either order is safe", with(superseded, pods("v0", 2, 2), lane(traffic.Stable, "v0")), "point stable v1, point canary v3"},
		rule{"selectors or weights, never both", with(idle, lane("arm", "x"), pods("x", 0, 0), weights(90, 0, 10)), "point canary v2"},
		rule{"a lane that no router knows", with(unrouted, pods("v2", 4, 4)), "point stable v2"},
		rule{"gets as many pods as it had", with(unrouted, pods("v2", 4, 3)), "wait"},
		rule{"not a busy one at pods that its labels leave out", update(lane(traffic.Canary, "gone"), weights(75, 25), func(w *world) {
			w.lanes[1].Selector, w.revision("v2").Labels = map[string]string{"role": "canary"}, map[string]string{}
		}), "shift [100 0]"},
		rule{"a sticky target group is dropped first", update(lane(traffic.Canary, "gone"), targetGroups, func(w *world) { w.routing.Routes[0].Sticky = true }, pods("v2", 0, 0)), "shift [100 -1]"},
		rule{"something is unknown", with(idle, func(w *world) { w.partial = true }), "wait"},
	)
}

func TestGrowing(t *testing.T) {
	empty := []change{pods("v2", 0, 0), lane(traffic.Canary, "v1")}
	sickAndUnpinned := []change{canary("v2", 50, 2), lane(traffic.Stable, ""), pods("v1", 4, 3)}
	check(t,
		rule{"behind pinned lanes", with(empty), "scale v2 1"},
		rule{"not just after stable was pinned", with(empty, canary("v2", 10, 1), fresh("stable")), "wait"},
		rule{"into an unpinned lane as far as it is allowed", with(sickAndUnpinned, canary("v2", 40, 3)), "scale v2 2"},
		rule{"and no further", with(sickAndUnpinned, canary("v2", 25, 2)), "wait"},
		rule{"unless it is allowed everything", with(sickAndUnpinned, canary("v2", 100, 4)), "scale v2 4"},
		rule{"or nothing else serves", with(sickAndUnpinned, pods("v1", 4, 0)), "scale v2 2"},
		rule{"an idle unpinned lane may just have had traffic", update(canary("v2", 25, 2), lane(traffic.Canary, ""), fresh("routes")), "wait"},
		rule{"not before the status has caught up", update(canary("v2", 75, 3), pods("v2", 1, 2)), "wait"},
		rule{"after its target group selects it", update(targetGroups, pods("v2", 0, 0)), "scale v2 1"},
		rule{"and that is known everywhere", update(targetGroups, pods("v2", 0, 0), fresh("canary")), "wait"},
		rule{"and not before", with(empty, targetGroups, fresh("routes")), "wait"},
		rule{"something is unknown", with(empty, canary("v2", 10, 1), func(w *world) { w.partial = true }), "wait"},
		rule{"a first revision within maxSurge", update(canary("", 0, 0), stable("v2", 4), pods("v2", 0, 0), lane(traffic.Stable, ""), lane(traffic.Canary, ""), func(w *world) {
			w.want.Unpinned, w.want.MaxSurge = true, new(int32(1))
		}), "scale v2 1"},
		rule{"within maxSurge", update(pool(1, 0), pods("v2", 0, 0), canary("v2", 100, 4), stable("v1", 0)), "scale v2 1"},
	)
}

func TestShrinking(t *testing.T) {
	old := []change{weights(75, 25), pods("v0", 2, 2), retire("v0", 0)}
	delayed := []change{weights(75, 25), pods("v0", 2, 2), retire("v0", time.Minute)}
	due := func(at time.Duration) change { return func(w *world) { w.revision("v0").ScaleDownAt = now.Add(at) } }
	dynamic := []change{stable("v1", 1), canary("v2", 75, 3), pods("v2", 3, 3), weights(25, 75)}
	check(t,
		rule{"pods without traffic", with(old), "scale v0 0"},
		rule{"whatever the old routes were, as no lane selects it", with(old, fresh("routes")), "scale v0 0"},
		rule{"but not while an old selector is about", with(old, fresh("canary")), "wait"},
		rule{"but beside a move that cannot concern it", with(old, weights(100, 0)), "shift [75 25], scale v0 0"},
		rule{"the delay starts", with(delayed), "keep v0 1m0s"},
		rule{"and runs", with(delayed, due(time.Second)), "wait"},
		rule{"and ends", with(delayed, due(0)), "scale v0 0"},
		rule{"but not under traffic", update(weights(75, 25), pods("v1", 4, 0), retire("v2", time.Minute)), "wait"},
		rule{"down to the cover", with(dynamic), "scale v1 1"},
		rule{"a user's route to stable counts in full", with(dynamic, route(traffic.Fixed, 1, unnamed)), ""},
		rule{"one to the canary needs one pod", update(pods("v1", 4, 0), pods("v2", 2, 2), retire("v2", 0), route(traffic.Fixed, unnamed, 1)), "scale v2 1"},
		rule{"unready pods stay for their traffic", update(weights(50, 50), pods("v1", 4, 0), pods("v2", 2, 0), retire("v2", 0)), "wait"},
		rule{"an unpinned lane keeps its pods, less the slack", update(canary("", 0, 0), pods("v2", 0, 0), pods("v1", 4, 2), pods("v0", 4, 4), retire("v0", 0),
			lane(traffic.Stable, ""), lane(traffic.Canary, ""), func(w *world) { w.want.Unpinned = true }), "scale v0 1"},
		rule{"a Service that no router knows keeps a pod", update(pool(1, 4), stable("v1", 4), pods("v1", 4, 0), pods("v0", 1, 1), retire("v2", 0),
			func(w *world) { lane(traffic.Canary, "v2")(w); w.routing.Lanes = nil }), "wait"},
		rule{"something is unknown", with(old, func(w *world) { w.partial = true }), "wait"},
		rule{"or a router says so", with(old, func(w *world) { w.routing.Partial = true }), "wait"},
		rule{"within maxUnavailable", update(pool(0, 1), pods("v2", 0, 0), canary("v2", 100, 4), stable("v1", 0)), "scale v1 3"},
		rule{"never the last ready pod of all", with(old, pods("v1", 4, 0), pods("v2", 1, 0)), "scale v0 1"},
		rule{"nor a pool's", update(pool(1, 4), pods("v2", 1, 0), canary("v2", 100, 1), stable("v1", 0)), "scale v1 1"},
	)
}

func TestManagedRoutes(t *testing.T) {
	reached := []change{weights(75, 25)}
	check(t,
		rule{"opens", with(reached, wantRoute), "routes 1"},
		rule{"not to a lane that has just changed", with(reached, wantRoute, fresh("canary")), "wait"},
		rule{"not to a pod that is not available yet", with(reached, wantRoute, pods("v2", 1, 0), func(w *world) { w.revision("v2").Ready = 1 }), "wait"},
		rule{"closes when it is not wanted", with(reached, openRoute), "routes 0"},
		rule{"but not onto a stable lane that has just changed", with(reached, openRoute, fresh("stable")), "wait"},
		rule{"closes with the last pod", update(wantRoute, openRoute, pods("v2", 1, 0)), "routes 0"},
		rule{"not while that would lose its requests", with(reached, openRoute, pods("v1", 4, 0)), "wait"},
	)
}

func TestRemovingAnArm(t *testing.T) {
	arm := []change{lane("arm", "x"), pods("x", 0, 0)}
	lone := func(w *world) {
		*w.revision("x") = traffic.Revision{Hash: "x", Origin: traffic.Experimental, Replicas: 1, Available: 1}
	}
	check(t,
		rule{"its weight goes first", with(arm, weights(65, 25, 10)), "shift [75 25 -1]"},
		rule{"as far as stable covers it, however busy the arm is", with(arm, weights(25, 25, 50), pods("v1", 4, 2), lone), "shift [50 25 25]"},
		rule{"then the lane", with(arm, weights(75, 25, unnamed)), "remove arm"},
		rule{"once that has settled", with(arm, weights(75, 25, unnamed), fresh("routes")), "wait"},
		rule{"a target group is named until it has drained", with(arm, targetGroups, weights(75, 25, 0), fresh("routes")), "wait"},
	)
}

func TestEvicting(t *testing.T) {
	outdated := func(hash string, n int32) change { return func(w *world) { w.revision(hash).Outdated = n } }
	slack := func(n int32) change { return func(w *world) { w.want.MaxUnavailable = n } }
	restart := []change{weights(75, 25), outdated("v1", 4)}
	unpinned := []change{outdated("v1", 4), lane(traffic.Stable, ""), func(w *world) { w.want.Unpinned = true }}
	check(t,
		rule{"one at a time", with(restart), "evict v1 1"},
		rule{"or as many as may be unavailable", with(restart, slack(2)), "evict v1 2"},
		rule{"not while one is missing", with(restart, pods("v1", 4, 3)), "wait"},
		rule{"not below a revision's share", update(canary("v2", 50, 4), pods("v2", 4, 4), weights(50, 50), outdated("v2", 4), slack(3),
			stable("v1", 10), pods("v1", 10, 10), func(w *world) { w.want.Replicas = 8 }), "evict v2 2"},
		rule{"behind an unpinned lane, if the canary may take the rest", with(unpinned, canary("v2", 25, 1)), "evict v1 1"},
		rule{"but not if it may not", with(unpinned, canary("v2", 20, 1)), "wait"},
		rule{"nor if a retiring revision would get more", with(unpinned, pods("v0", 1, 1), canary("v2", 17, 1)), "wait"},
		rule{"not while old routes may need more pods", update(weights(75, 25), outdated("v2", 2), pods("v2", 2, 2), canary("v2", 25, 2), fresh("routes")), "wait"},
		rule{"not before the last new pod has registered", with(restart, targetGroups, func(w *world) { w.revision("v1").LastReady = now }), "wait"},
		rule{"an only pod gets a second first", update(weights(75, 25), outdated("v2", 1)), "scale v2 2"},
		rule{"and stays until that is ready", update(weights(75, 25), outdated("v2", 1), pods("v2", 2, 1), slack(4)), "wait"},
		rule{"also if only a managed route reaches it", update(canary("v2", 0, 1), wantRoute, openRoute, outdated("v2", 1), slack(4)), "scale v2 2"},
		rule{"a pool keeps its last ready pod", update(pool(1, 4), canary("", 0, 0), pods("v2", 0, 0), pods("v1", 4, 1), outdated("v1", 1)), "wait"},
	)
}

func TestCover(t *testing.T) {
	for _, c := range [][4]int32{{3, 10, 100, 1}, {4, 25, 100, 1}, {4, 26, 100, 2}, {4, 25, 1000, 1}, {0, 50, 100, 0}, {4, 0, 100, 0}, {1 << 30, 1 << 30, 1 << 30, 1 << 30}} {
		if got := traffic.Cover(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("Cover(%d, %d, %d) = %d, want %d", c[0], c[1], c[2], got, c[3])
		}
	}
}

func TestARecordThatCannotBeTrustedRestartsTheWait(t *testing.T) {
	w := update()
	picture := w.picture()
	later := next(picture, w.want, now.Add(time.Hour)).Record
	for _, picture.Record = range []string{"", later, "subset/canary=v2@yesterday = @@"} {
		plan := next(picture, w.want, now)
		if len(plan.Changes.Writes) > 0 || !plan.RecordDue || !plan.Waits[0].Until.Equal(now.Add(12*time.Second)) {
			t.Errorf("with the record %q: got %+v", picture.Record, plan)
		}
	}
}

func TestOmissionsAndContradictionsAreErrors(t *testing.T) {
	for name, omit := range map[string]func(*traffic.Picture, *traffic.Want){
		"lanes":     func(p *traffic.Picture, _ *traffic.Want) { p.Lanes = nil },
		"router":    func(p *traffic.Picture, _ *traffic.Want) { p.Routers[0] = nil },
		"weight":    func(p *traffic.Picture, _ *traffic.Want) { p.Routers[0] = router{update(weights(1))} },
		"stable":    func(_ *traffic.Picture, w *traffic.Want) { w.Stable.Hash = "" },
		"replicas":  func(_ *traffic.Picture, w *traffic.Want) { w.Replicas = 0 },
		"abort":     func(_ *traffic.Picture, w *traffic.Want) { w.Aborted = true },
		"candidate": func(_ *traffic.Picture, w *traffic.Want) { w.Candidate.Hash = "v2" },
		"share":     func(_ *traffic.Picture, w *traffic.Want) { w.Canary.Weight = 150 },
		"arm": func(_ *traffic.Picture, w *traffic.Want) {
			w.Arms = []traffic.Arm{{Target: traffic.Target{Weight: -1}}}
		},
	} {
		picture, want := update().picture(), update().want
		omit(&picture, &want)
		if _, err := traffic.Next(picture, want, now, traffic.Options{}); err == nil {
			t.Errorf("no error with a wrong %s", name)
		}
	}
}

func TestAborting(t *testing.T) {
	aborted := []change{pods("v2", 3, 3), weights(25, 75), retire("v2", time.Minute), func(w *world) { w.want.Aborted = true }}
	check(t,
		rule{"stable may be one pod short", with(aborted, pods("v1", 4, 3)), "shift [100 0]"},
		rule{"or by maxUnavailable", with(aborted, pods("v1", 4, 2), func(w *world) { w.want.MaxUnavailable = 2 }), "shift [100 0]"},
		rule{"and no more", with(aborted, pods("v1", 4, 2)), "shift [75 25]"},
		rule{"before an arm's lane is touched", with(aborted, lane("arm", "x"), pods("x", 0, 0), weights(25, 75, unnamed)), "shift [100 0 -1]"},
	)
}

func TestAnAbortBehindALaneThatCannotBePinned(t *testing.T) {
	rolling := []change{lane(traffic.Stable, ""), lane(traffic.Canary, ""), retire("v2", time.Minute), func(w *world) {
		w.switched, w.partial, w.revision("v1").Origin, w.revision("v1").Mixed = true, true, traffic.Adopted, true
	}}
	check(t,
		rule{"takes the pods, whatever is unknown", with(rolling, func(w *world) { w.want.Aborted = true }), "scale v2 0"},
		rule{"as nothing else does", with(rolling), "wait"},
	)
}

func TestPinningAgain(t *testing.T) {
	synced := []change{lane(traffic.Stable, ""), pods("v2", 2, 2), canary("v2", 0, 2)}
	partial := func(w *world) { w.partial = true }
	check(t,
		rule{"stable may be one pod short", with(synced, pods("v1", 4, 3)), "point stable v1"},
		rule{"whatever the steps are", with(synced, func(w *world) { w.want.PodsOnly = true }), "point stable v1"},
		rule{"but not two", with(synced, pods("v1", 4, 2)), "wait"},
		rule{"whatever else is unknown", with(synced, partial), "point stable v1"},
		rule{"if stable is within the slack of everything", with(synced, partial, weights(50, 50), pods("v1", 4, 2)), "wait"},
	)
}

func TestAWorkloadThatRolls(t *testing.T) {
	rolling := func(old, next int32) change {
		return func(w *world) {
			*w.revision("v1") = traffic.Revision{
				Hash: "v1", Origin: traffic.Adopted, Mixed: true, Replicas: 4, Available: old + next,
				Parts: []traffic.Part{{Hash: "old", Ready: old}, {Hash: "next", Ready: next}},
			}
			lane(traffic.Stable, "old")(w)
		}
	}
	superseded := []change{canary("v2", 0, 1), lane(traffic.Canary, ""), fresh("routes")}
	check(t,
		rule{"is not unpinned onto a revision that is allowed nothing", with(superseded, rolling(3, 1)), "wait"},
		rule{"but its lane follows most of its pods", with(superseded, rolling(1, 3)), "point stable next"},
		rule{"a target group cannot follow, so it is unpinned in time", with(superseded, rolling(2, 2), targetGroups), "point stable *"},
		rule{"but not for one missing pod", with(superseded, rolling(3, 1), targetGroups), "wait"},
	)
}

func TestTrafficWithNowhereElseToGo(t *testing.T) {
	stranded := []change{pods("v1", 4, 0), weights(25, 75), retire("v2", 0)}
	check(t,
		rule{"gets its pods, though the revision is not wanted", with(stranded), "scale v2 3"},
		rule{"but not if stable can take it", with(stranded, pods("v1", 4, 4)), "shift [100 0]"},
	)
}

func TestRelabelling(t *testing.T) {
	for canaryWeight, want := range map[int64][]string{25: {"v2"}, 0: nil} {
		w := update(weights(100-canaryWeight, canaryWeight), canary("v2", int32(canaryWeight), 1))
		w.lanes[1].Selector = map[string]string{"role": "canary"}
		w.revision("v2").Labels, w.revision("v2").NextLabels = w.lanes[1].Selector, map[string]string{"role": "stable"}
		picture := w.picture()
		picture.Record = next(picture, w.want, now.Add(-time.Hour)).Record
		if got := next(picture, w.want, now).KeepLabels; !slices.Equal(got, want) {
			t.Errorf("with %d%% on a lane that selects by the label: %v must keep it, want %v", canaryWeight, got, want)
		}
	}
}

func TestTheRoutesOfATargetGroupTakeItsTime(t *testing.T) {
	for elapsed, want := range map[time.Duration]int{30 * time.Second: 0, time.Minute: 1} {
		w := update(targetGroups, alternating, retire("v2", 0), weights(75, 25))
		picture := w.picture()
		picture.Record = next(picture, w.want, now.Add(-time.Hour)).Record
		weights(100, 0)(w)
		picture.Record = next(picture, w.want, now.Add(-elapsed)).Record
		if got := next(picture, w.want, now).Scales; len(got) != want {
			t.Errorf("%s after a change of weights, the scales are %+v", elapsed, got)
		}
	}
}

func TestARouterThatNeedsStable(t *testing.T) {
	all := []change{weights(0, 100), canary("v2", 100, 4), pods("v2", 4, 4), stable("v1", 0)}
	dead := []change{pods("v1", 4, 0), lane(traffic.Canary, "gone"), weights(50, 50)}
	needsStable := func(w *world) { w.routing.NeedsStable = true }
	check(t,
		rule{"others let stable lose every pod", with(all), "scale v1 0"},
		rule{"it leaves stable one", with(all, needsStable), "scale v1 1"},
		rule{"with others, a dead canary lane is rescued beyond the steps", with(dead), "point canary v2"},
		rule{"with it, that would answer no request", with(dead, needsStable), "shift [100 0]"},
	)
}

func TestARouteThatIsLeaving(t *testing.T) {
	leaving := func(w *world) { w.routing.Routes[0].Leaving = true }
	check(t,
		rule{"gives its traffic back", update(weights(75, 25), leaving), "shift [100 0]"},
		rule{"and gets no more", update(leaving), ""},
		rule{"but keeps it while stable is short", update(weights(75, 25), leaving, pods("v1", 3, 3), stable("v1", 3)), ""},
	)
}

func TestSwitching(t *testing.T) {
	approved := []change{canary("v2", 100, 4), pods("v2", 4, 2), func(w *world) { w.switched = true }}
	check(t,
		rule{"waits for all the pods", with(approved), "wait"},
		rule{"unless stable has far fewer", with(approved, pods("v1", 4, 1)), "point stable v2"},
	)
}
