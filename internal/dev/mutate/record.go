package main

const recovery, accept = "rollout/internal/recovery/", "rollout/internal/accept/accept.go"

// ofRecord keep an edit, a push or a refused status from making a plan forget.
var ofRecord = []safeguard{
	{"accept: the last valid spec is planned on", accept, "last = a.held(source)", "_ = source"},
	{"accept: what leaves the spec is still steered", accept, "source.Record.Former = config.Steered()", "_ = config"},
	never("accept: a strategy does not change in mid-update", accept, "(moving || !last.Record.Guessed && runsSeveral(last))"),
	never("accept: the last router stays until the update has ended", accept, "(!asked.Facts.Config.Routed() || asked.Facts.Routing.HasOtherSubsets(&last.Routing))"),
	never("record: a held update goes no further", progress+"phase.go", `facts.InHand != ""`),
	never("record: an abort's mark is taken in", progress+"resume.go", "mark.Hash == p.Hash"),
	never("record: an abort's change of a lane is waited for", progress+"resume.go", "mark.Kind != kinds.ReplicaSet"),
	{"record: a push does not hide a failed run", progress + "resume.go", "p.Withdraw(run.Labels[v1alpha1.HashLabel])", "_ = v1alpha1.HashLabel"},
	never("record: a withdrawn revision stands in last", progress+"stable.go", "p.Withdrawn.Has(rs.Hash)"),
	never("record: a first revision that serves is protected", progress+"stable.go", "last.Revision().Ready > 0"),
	always("record: another controller's status is not ours", "rollout/internal/record/stored.go", "s.Status == digest(status)"),
	{"size: unset replicas are the running size", "rollout/internal/snapshot/size.go", "cmp.Or(running, 1)", "cmp.Or(min(running, 1), 1)"},
	{"record: the accepted spec outlives the status", accept, "recovery.LostSpec(source)", "record.Accepted{}"},
	never("size: the record has the last one", "rollout/internal/snapshot/size.go", "s.Record.Replicas > 0"),
	{"release: a lane that was let go keeps its cover", "traffic/remember.go", "p.awaitRelease(i)", ""},
	{"settle: a host's selector is waited for", "traffic/remember.go", "missed != l.misses", "false"},
	never("release: no update starts under a pinned lane", "traffic/grow.go", `p.unreleased != ""`),
	never("evidence: a weight that a sync gave is not kept", "rollout/internal/canary/want.go", "!at.Proven"),
	never("recovery: marked subsets are found", "rollout/internal/routing/released.go", "isPinned(lane) && !r.steers(lane.ID)"),
	always("release: routers go after their lanes", "rollout/internal/release/release.go", "source.Stored.Released.Empty()"),
	never("record: a lack of pods is stored before the next start", "traffic/newpods.go", "r.pods.last == somePods"),
	never("record: a cure leaves traffic to give back", "rollout/internal/progress/record.go", "moves.Cures"),
	{"model: pods that turn ready together are new together", "traffic/newpods.go", "other.hasHadPodsSince()", "sooner(other.since, other.pods.since)"},
	never("model: a missing object holds up no cure", "traffic/rule.go", "w.unread"),
	never("abort: a write that is not seen yet is waited for", "traffic/dependence.go", "d.routeWrites == 0"),
	{"gates: a stranded pod is replaced", "traffic/pods.go", "p.findStranded()", ""},
	never("abort: a pool's wait ends without a status", "traffic/dependence.go", "p.retreatsByPods(i) && !p.moving && p.settling"),
	never("delete: the hand-back has settled", "rollout/internal/handback/finalizer.go", "now.Before(moves.SettledAt)"),
	always("delete: orphans keep their lanes", "rollout/internal/release/release.go", "!orphaned"),
	never("delete: the traffic is handed back first", "rollout/internal/status/metadata.go", "handback.NeedsFinalizer(facts)"),
}
