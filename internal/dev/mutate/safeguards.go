package main

import "slices"

// safeguard is some code, and what takes its place when it is removed.
type safeguard struct {
	name, file, code, without string
}

// never and always disable a condition but keep it compiling.
func never(name, file, code string) safeguard {
	return safeguard{name, file, code, "(false && (" + code + "))"}
}

func always(name, file, code string) safeguard {
	return safeguard{name, file, code, "(true || (" + code + "))"}
}

// unguarded drops what one line would add to a plan's guards. next is as much of
// what follows the line as it takes to tell it from its like.
func unguarded(name, code, next string) safeguard {
	return safeguard{"guard: " + name, "rollout/internal/writes/writes.go", "guards = append(guards, " + code + ")" + next, "_ = append(guards[:0:0], " + code + ")" + next}
}

var safeguards = slices.Concat(ofMoves, ofAborts, ofGates, ofTenants, ofLimits, ofRouters, ofBlueGreen, ofRecord)

// ofMoves keep G1 to G3.
var ofMoves = []safeguard{
	never("judge: no request is dropped", "traffic/safety.go", "owed && lostAfter > lostBefore+epsilon"),
	never("judge: no revision gets more than it is allowed", "traffic/safety.go", "share > max(before.share(i), p.revisions[i].allowed)+epsilon"),
	never("judge: a rescue may return to an unpinned lane", "traffic/safety.go", "p.want.Unpinned"),
	never("judge: no revision is overloaded", "traffic/safety.go", "short && gravest.kind == harmless"),
	always("judge: a small arm excuses no overload", "traffic/safety.go", "p.revisions[i].Origin == Own"),
	never("judge: a lane that no router knows keeps a pod", "traffic/safety.go", "l.unmanaged"),
	never("judge: so does one with a share, though all is lost", "traffic/safety.go", "l.steered"),

	never("grow: stuck traffic waits for its lane", "traffic/grow.go", "p.stuckWith(revision) > p.revisions[revision].target.Pods"),
	always("shrink: the stable lane has left the old pods", "traffic/shrink.go", "p.leftStableLane(i)"),
	{"shrink: the stable lane has left the last pod", "traffic/shrink.go", "p.stableLaneSeenAt()", "time.Time{}"},
	never("point: a busy lane reaches the revision", "traffic/point.go", "l.steered && pin != p.stable && p.live.misses[pair{i, pin}]"),
	never("shrink: a wrong Service holds no abort", "traffic/shrink.go", "p.pooled && p.want.Aborted && p.canary != nothing"),
	never("shift: a dead lane is freed once every proxy knows", "traffic/shift.go", "frees && s.live.behind(to) == 0"),
	{"grow: maxSurge binds a first deploy", "traffic/grow.go", "(i == p.canary || i == p.stable && p.want.Unpinned)", "i == p.canary"},
	never("want: no open lane keeps arms serving", "rollout/internal/canary/want.go", "len(facts.Experiments) > 0"),
	never("route: the target group is registered", "traffic/managed.go", "p.lanes[i].unregistered"),
	{"shrink: an aborted revision that no lane can leave out", "traffic/shrink.go", "!delayed, p.want.Aborted && p.staysReachable(i):", "!delayed:"},
	never("shrink: and whatever is wrong with the preview", "traffic/shrink.go", "p.want.Aborted && i != p.stable"),
	never("shrink: an arm has the last pod of a stable to come", "traffic/shrink.go", "p.want.Stable.Pods > 0"),
	never("grow: not in a hand-back", "traffic/pods.go", "p.want.NeverGrowRetiring"),
	never("grow: a workload whose lane is to be pinned again", "traffic/pods.go", "p.want.MayGrowAdopted"),
	never("point: the revision has a ready pod", "traffic/point.go", "podless && (pin != owner || !l.leadsPods())"),
	{"point: what the lane would carry is judged", "traffic/point.go", "p.judgeEndpoints(p.live.pointing(i, pin))", "(harm{})"},
	never("target group: a detour empties the canary lane", "traffic/shift.go", "s.detours() && s.live.selects[from] == s.live.selects[to]"),
	always("point: a small workload takes over only from no pods", progress+"stable.go", "!hasPods(facts.Sets)"),
	never("point: a busy target group stays", "traffic/point.go", "l.targetGroup && (l.steered || l.managed)"),
	always("point: a lane that no router knows is covered", "traffic/point.go", "p.coversClients(i, pin, what)"),
	{"point: one busy lane at a time", "traffic/point.go", "l.settleAt, l.trusted = l.seenAt, false", ""},
	never("point: not while something is unknown", "traffic/point.go", "p.partial && !p.movesWhateverIsUnknown(i)"),
	{"point: not in the plan that shifts", "traffic/next.go", "shiftRouters() {\n\tif p.moving {", "shiftRouters() {\n\tif false {"},
	{"point: settle", "traffic/point.go", "return p.settled(p.calmAt(i), what)", "return true"},
	always("point: settle for an unpinned stable that is short of pods", "traffic/point.go", "p.available(pin) >= p.needs(pin, 1)"),
	always("point: settle of an unpinned target group", "traffic/point.go", "p.settled(l.settleAt, what)"),
	always("point: a reverted pin counts only if it had settled", "traffic/settle.go", "!p.now.Before(l.was.since.Add(p.targetGroupSettle))"),
	{"point: an unpinning is judged", "traffic/point.go", "p.judgeEndpoints(after)", "(harm{})"},
	{"point: settle before an unpinning", "traffic/point.go", "return urgent || p.settled(p.calmAt(i), what)", "return urgent || true"},
	{"point: no unpinning of a lane that misses its pods", "traffic/point.go", "if p.live.misses[pair{i, p.stable}] {", "if false {"},
	never("point: a lane follows a rolling workload", "traffic/point.go", "largest.readyFor(l.Selector) > have"),
	never("point: a sync is undone whatever is unknown", "traffic/point.go", "p.available(p.stable) >= min(p.needs(p.stable, 1), p.want.Replicas-p.slack())"),
	always("point: but only within the slack", "traffic/point.go", "p.available(p.stable) >= min(p.needs(p.stable, 1), p.want.Replicas-p.slack())"),
	never("point: a sync is undone whatever the steps are", "traffic/next.go", "isStable(l) && l.steered"),
	{"point: the slack of pinning again", "traffic/cover.go", "return min(needed, max(1, short, needed-p.slack()))", "_ = short"},
	never("reach: a lane selects by all its labels", "traffic/reach.go", `r.lacks(l.Selector) != ""`),
	never("reach: a missing host reaches nothing", "traffic/reach.go", `l.Broken != ""`),
	never("reach: a role's label stays while a lane needs it", "traffic/reach.go", "r.NextLabels != nil && !p.mayRelabel(j)"),
	never("remove: no route names the lane", "traffic/point.go", "l.Missing || l.named"),
	always("remove: settle", "traffic/point.go", `p.settled(p.routesSettleAt, "removing "+l.ID.String())`),
	always("remove: settle before a target group is unnamed", "traffic/shift.go", `s.settled(s.routesSettleAt, "dropping "+l.ID.String())`),

	{"shift: the new weights are judged", "traffic/shift.go", "h := s.judge(before, s.moved(k, weight))", "h := harm{}"},
	always("raise: the lane selects its revision", "traffic/targets.go", "p.live.selects[i] == owner"),
	never("raise: the wanted pods are ready", "traffic/shift.go", "s.available(owner) < s.attainable(owner)"),
	never("raise: a target group is named first", "traffic/shift.go", "spare < 0 || l.unregistered"),
	{"raise: not while something is unknown", "traffic/shift.go", "s.asked(k) && !p.partial", "s.asked(k)"},
	{"raise: settle of the lane", "traffic/shift.go", "s.receivesAt(r.lanes[k], false)", "s.now"},
	never("receive: settle of the other lanes with a share", "traffic/settle.go", "other.steered && other.Role != Stable"),
	never("raise: settle of the stable lane", "traffic/shift.go", "spare > 0"),
	never("raise: settle of the routes before a repair", "traffic/settle.go", "p.want.Repair"),
	never("lower: the stable lane selects the stable revision", "traffic/shift.go", "s.live.selects[to] != s.stablePin()"),
	never("lower: not onto a dead stable", "traffic/shift.go", "s.live.behind(to) == 0 && s.want.Replicas > 0"),
	{"lower: settle of the stable lane", "traffic/shift.go", "s.receivesAt(to, s.live.behind(from) == 0)", "s.now"},
	never("lower: settle of the other lanes if stable is short", "traffic/settle.go", "!p.stableTakesAll()"),
	always("open: the lane serves the canary", "traffic/managed.go", "p.serves(i) && p.live.selects[i] == p.canary"),
	never("open: a pod is available", "traffic/managed.go", "p.available(p.canary) == 0"),
	always("open: settle", "traffic/managed.go", `p.settled(p.receivesAt(i, false), "opening a route to "+p.lanes[i].ID.String())`),
	never("close: its requests are still served", "traffic/managed.go", "p.losesRequests(r, split)"),
	never("close: a lane that has just lost its pods still answers", "traffic/managed.go", "p.now.Before(p.lanes[i].seenAt)"),
	always("lower: not from a missing lane to a dead one", "traffic/shift.go", "!s.lanes[from].Missing"),
	{"close: settle of the stable lane", "traffic/managed.go", "at = later(at, p.receivesAt(i, false))", ""},
	never("close: settle of the other lanes", "traffic/managed.go", "l.steered && !p.want.Aborted"),

	never("grow: the status has caught up", "traffic/grow.go", "max(r.Available, r.Ready) > r.Replicas"),
	never("grow: not while something is unknown", "traffic/grow.go", "p.partial"),
	never("grow: no unpinned lane picks the pods up", "traffic/grow.go", "l.steered || l.unmanaged && (l.Role == Stable || revision != p.canary)"),
	never("grow: a target group selects the pods first", "traffic/grow.go", "selected != revision && !serving || l.unregistered"),
	always("grow: within maxSurge", "traffic/grow.go", "!p.pooled && !p.want.KeepToSurge"),
	never("grow: within a written maxSurge with a router", "rollout/internal/canary/want.go", "spec.MaxSurge != nil"),
	never("grow: for traffic that has nowhere else to go", "traffic/pods.go", "share > r.allowed+epsilon"),
	{"grow: no pod at replicas 0", "steps/pods.go", "case replicas == 0:\n\t\treturn 0, 0\n\tcase scale", "case scale"},
	{"grow: settle of a target group", "traffic/grow.go", "}\n\t\treturn p.settled(l.seenAt, what)", "}\n\t\treturn true"},
	always("grow: settle of the other lanes", "traffic/grow.go", "idle || l.isArm()"),
	always("grow: settle of the routes", "traffic/grow.go", "p.settled(p.routesSettleAt, what)"),

	{"shrink: the rest cover the pinned share", "traffic/shrink.go", "p.needs(i, p.pinnedShare(i))", "0"},
	always("shrink: what is left is judged", "traffic/shrink.go", "p.judgeEndpoints(p.live.withReady(i, floor+int32(n))).kind == harmless"),
	never("shrink: within maxUnavailable", "traffic/shrink.go", "p.pooled && r.Origin != Experimental"),
	never("shrink: the last ready pod stays", "traffic/shrink.go", "ready > 0 && p.hasLastPods(i)"),
	{"shrink: not while something is unknown", "traffic/shrink.go", "atLeast(p.want.Replicas, p.whyPartial())", ""},
	never("shrink: the delay starts when traffic has left", "traffic/shrink.go", "p.laneTo(i) != nil"),
	never("shrink: the delay has passed", "traffic/shrink.go", "p.now.Before(r.ScaleDownAt)"),
	{"shrink: not in the plan that moves traffic", "traffic/shrink.go", "p.moving && !p.outOfReach(i) || ", ""},
	always("shrink: settle", "traffic/shrink.go", "p.settled(p.calmAt(nothing), what)"),

	{"evict: within the allowance", "traffic/evict.go", "slack-p.unavailable()", "r.Outdated"},
	{"evict: the rest cover the share", "traffic/evict.go", "p.available(i)-floor", "r.Outdated+0*floor"},
	{"evict: stable keeps what its live share needs", "traffic/evict.go", "p.goal(i)-1", "r.target.Pods-1"},
	{"evict: the only pod stays", "traffic/evict.go", "floor = max(floor, 1)", ""},
	never("evict: no revision gets more than it is allowed", "traffic/evict.go", "h.kind > overloads"),
	{"evict: settle", "traffic/evict.go", "at := p.calmAt(nothing)", "at := p.now"},
	{"evict: settle of the last new target", "traffic/evict.go", "at = later(at, r.LastReady.Add(p.targetGroupSettle))", ""},
	{"evict: no pods go while pods and status disagree", "traffic/observe.go", `p.distrust("the status of "`, `_ = ("the status of "`},
	always("evict: no traffic moves while pods and status disagree", "traffic/next.go", "!p.overcounted"),
	never("settle: a write that was reverted unseen counts", "traffic/record.go", "was.versions != versions()"),
	never("guard: the switch that says what is stable", "traffic/pods.go", "p.switched"),
	{"settle: the routes of a target group take its time", "traffic/settle.go", "settle = max(settle, p.targetGroupSettle)", ""},
	never("delete: a ReplicaSet outlives its terminating pods", "rollout/internal/writes/history.go", "facts.MayHaveTerminatingPods(rs)"),
	never("delete: not before its pods have been read", "rollout/internal/writes/history.go", "at.StableHash != facts.Rollout.Status.StableRS"),
	always("settle: a time in the future restarts the wait", "traffic/record.go", "!since.After(now)"),

	always("promote: the revision has its pods", "traffic/stable.go", "r.CountedOn() >= minReady"),
	{"guard: a patch carries its target's version", "internal/kube/edit/edit.go", "operations = slices.Concat(", "_ = slices.Concat("},
	{"guard: a deletion carries its target's version", "internal/kube/edit/edit.go", "preconditions.ResourceVersion = &version", ""},
	never("guard: Apply compares versions", "patch/apply.go", "version != guard.ResourceVersion"),
	{"guard: the Rollout", "traffic/order.go", "[]patch.Guard{w.Owner}[len(reported):]", "[]patch.Guard(nil)"},
	{"guard: a step, a promotion or an attempt", "traffic/order.go", "reportGuards = guards\n", ""},
	unguarded("ReplicaSets", "kinds.ReplicaSet.Guard(rs)", "\n\t}\n\tfor"),
	unguarded("the workload's ReplicaSets", "kinds.ReplicaSet.Guard(rs)", "\n\t\t}"),
	never("guard: a workload's ReplicaSet that may have grown", "rollout/internal/snapshot/workload.go", "pods < w.Replicas"),
	unguarded("an absent ReplicaSet", "patch.Guard{Object: kinds.ReplicaSet.Named(namespace, name)}", ""),
	unguarded("the workload", "w.Kind.Guard(w.Object)", ""),
	unguarded("the next pod to be evicted", "nextToBeEvicted(facts, at)...", ""),
	unguarded("Experiments", "e.Guards()...", ""),
	unguarded("AnalysisRuns", "kinds.AnalysisRun.Guard(run)", ""),
	{"guard: lanes", "traffic/observe.go", "p.plan.Changes.Guards = slices.Clip(picture.Lanes.Guards())", ""},
	{"guard: routers", "traffic/observe.go", "p.plan.Changes.Guards = append(p.plan.Changes.Guards, r.Guards...)", ""},
	{"guard: the owner of what is released", "rollout/internal/release/release.go", "Guards: guards,", "Guards: guards[:0],"},
}
