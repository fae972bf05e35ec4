package main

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

// unguarded drops what one line would add to a plan's guards.
func unguarded(name, file, code string) safeguard {
	return safeguard{"guard: " + name, file, "guards = append(guards, " + code + ")", "_ = append(guards[:0:0], " + code + ")"}
}

var safeguards = []safeguard{
	never("judge: no request is dropped", "traffic/safety.go", "owed && lostAfter > lostBefore+epsilon"),
	never("judge: no revision gets more than it is allowed", "traffic/safety.go", "share > max(before.share(i), p.revisions[i].allowed)+epsilon"),
	never("judge: no revision is overloaded", "traffic/safety.go", "short && gravest.kind == harmless"),
	always("judge: a small arm excuses no overload", "traffic/safety.go", "p.revisions[i].Origin == Own"),
	never("judge: a lane that no router knows keeps a pod", "traffic/safety.go", "l.unmanaged && p.live.behind(i) > 0 && after.behind(i) == 0"),

	never("point: the revision has a ready pod", "traffic/point.go", "podless && (pin != owner || !l.leadsPods())"),
	{"point: what the lane would carry is judged", "traffic/point.go", "p.judgeScene(p.live.pointing(i, pin))", "(harm{})"},
	never("point: a busy target group stays", "traffic/point.go", "l.targetGroup && (l.steered || l.managed)"),
	always("point: a lane that no router knows is covered", "traffic/point.go", "p.coversClients(i, pin, what)"),
	{"point: one busy lane at a time", "traffic/point.go", "l.settleAt = l.seenAt", ""},
	{"point: not while something is unknown", "traffic/next.go", "lanes != nil && !p.partial", "lanes != nil"},
	{"point: not in the plan that shifts", "traffic/next.go", "if !p.moving {", "if true {"},
	always("point: settle", "traffic/point.go", "p.settled(p.calmAt(i), what)"),
	always("point: settle for an unpinned stable that is short of pods", "traffic/point.go", "p.available(pin) >= p.needs(pin, 1)"),
	always("point: settle of an unpinned target group", "traffic/point.go", "p.settled(l.settleAt, what)"),
	always("point: a reverted pin counts only if it had settled", "traffic/settle.go", "!p.now.Before(l.was.since.Add(p.targetGroupSettle))"),
	never("remove: no route names the lane", "traffic/point.go", "l.Missing || l.named"),
	always("remove: settle", "traffic/point.go", `p.settled(p.routesSettleAt, "removing "+l.ID.String())`),
	always("remove: settle before a target group is unnamed", "traffic/shift.go", `s.settled(s.routesSettleAt, "dropping "+l.ID.String())`),

	{"shift: the new weights are judged", "traffic/shift.go", "h := s.judge(before, s.moved(k, weight))", "h := harm{}"},
	always("raise: the lane selects its revision", "traffic/aim.go", "p.live.selects[i] == owner"),
	never("raise: the wanted pods are ready", "traffic/shift.go", "s.available(owner) < s.attainable(owner)"),
	never("raise: a target group is named first", "traffic/shift.go", "spare < 0 || l.unregistered"),
	{"raise: not while something is unknown", "traffic/shift.go", "s.asked(k) && !p.partial", "s.asked(k)"},
	{"raise: settle of the lane", "traffic/shift.go", "later(s.opensAt(l), ", "later(s.now, "},
	{"raise: settle of the other lanes with a share", "traffic/shift.go", "later(s.opensAt(l), s.sharesKnownAt())", "s.opensAt(l)"},
	never("raise: settle of the stable lane", "traffic/shift.go", "spare > 0"),
	never("raise: settle of the routes before a repair", "traffic/settle.go", "p.want.Repair"),
	never("lower: the stable lane selects the stable revision", "traffic/shift.go", "s.live.selects[to] != s.stablePin()"),
	never("lower: not onto a dead stable", "traffic/shift.go", "s.live.behind(to) == 0"),
	{"lower: settle of the stable lane", "traffic/shift.go", "at := s.lanes[to].settleAt", "at := s.now"},
	{"lower: settle of the other lanes if stable is short", "traffic/shift.go", "at = later(at, s.sharesKnownAt())", ""},
	always("open: the lane serves the canary", "traffic/managed.go", "p.serves(i) && p.live.selects[i] == p.canary"),
	never("open: a pod is available", "traffic/managed.go", "p.available(p.canary) == 0"),
	always("open: settle", "traffic/managed.go", `p.settled(p.opensAt(&p.lanes[i]), "opening a route to "+p.lanes[i].ID.String())`),
	never("close: its requests are still served", "traffic/managed.go", "p.losesRequests(r, split)"),
	always("close: settle of the stable lane", "traffic/managed.go", `p.settled(to.settleAt, "closing a managed route")`),

	never("grow: the status has caught up", "traffic/grow.go", "max(r.Available, r.Ready) > r.Replicas"),
	never("grow: not while something is unknown", "traffic/grow.go", "p.partial"),
	never("grow: no unpinned lane picks the pods up", "traffic/grow.go", "l.steered || l.unmanaged && (l.Role == Stable || revision != p.canary)"),
	never("grow: a target group selects the pods first", "traffic/grow.go", "selected != revision && !serving || l.unregistered"),
	always("grow: within maxSurge", "traffic/grow.go", "!p.pooled"),
	{"grow: settle of a target group", "traffic/grow.go", "return p.settled(l.seenAt, what)", "return true"},
	always("grow: settle of the other lanes", "traffic/grow.go", "idle || l.isArm()"),
	always("grow: settle of the routes", "traffic/grow.go", "p.settled(p.routesSettleAt, what)"),

	{"shrink: the rest cover the pinned share", "traffic/shrink.go", "p.needs(i, p.pinnedShare(i))", "0"},
	always("shrink: what is left is judged", "traffic/shrink.go", "p.judgeScene(p.live.withReady(i, floor+int32(n))).kind == harmless"),
	never("shrink: within maxUnavailable", "traffic/shrink.go", "p.pooled && r.Origin != Experimental"),
	never("shrink: the last ready pod stays", "traffic/shrink.go", "ready > 0 && p.hasLastPods(i)"),
	{"shrink: not while something is unknown", "traffic/shrink.go", "atLeast(p.want.Replicas, unknown)", ""},
	never("shrink: the delay starts when traffic has left", "traffic/shrink.go", "p.getsTraffic(i)"),
	never("shrink: the delay has passed", "traffic/shrink.go", "p.now.Before(r.ScaleDownAt)"),
	never("shrink: not in the plan that moves traffic", "traffic/shrink.go", "p.moving"),
	always("shrink: settle", "traffic/shrink.go", "p.settled(p.calmAt(nothing), what)"),

	{"evict: within the allowance", "traffic/evict.go", "slack-p.unavailable()", "r.Outdated"},
	{"evict: the rest cover the share", "traffic/evict.go", "p.available(i)-floor", "r.Outdated+0*floor"},
	{"evict: the only pod stays", "traffic/evict.go", "floor = max(floor, 1)", ""},
	never("evict: no revision gets more than it is allowed", "traffic/evict.go", "h.kind > overloads"),
	{"evict: settle", "traffic/evict.go", "at := p.calmAt(nothing)", "at := p.now"},
	{"evict: settle of the last new target", "traffic/evict.go", "at = later(at, r.LastReady.Add(p.targetGroupSettle))", ""},
	{"evict: no pods go while pods and status disagree", "rollout/want.go", "picture.Partial, want.PodsOnly = true, true", "want.PodsOnly = true"},
	{"evict: no traffic moves while pods and status disagree", "rollout/want.go", "picture.Partial, want.PodsOnly = true, true", "picture.Partial = true"},
	always("settle: a time in the future restarts the wait", "traffic/settle.go", "!since.After(now)"),

	always("promote: the revision has its pods", "rollout/advance.go", "p.current.ready() >= steps.Required(p.canary, p.replicas)"),
	{"guard: a patch carries its target's version", "internal/kube/edit/edit.go", "operations = slices.Concat(", "_ = slices.Concat("},
	{"guard: a deletion carries its target's version", "internal/kube/edit/edit.go", "preconditions.ResourceVersion = &version", ""},
	never("guard: Apply compares versions", "patch/apply.go", "version != guard.ResourceVersion"),
	{"guard: the Rollout", "rollout/next.go", "[]patch.Guard{kinds.Rollout.Guard(p.Rollout)}", "[]patch.Guard(nil)"},
	{"guard: a promotion, an abort or an attempt", "rollout/next.go", "!isMoving(moves) && !p.decides()", "!isMoving(moves)"},
	{"guard: ReplicaSets", "rollout/revisions.go", "for _, rs := range o.sets {", "for _, rs := range o.sets[:0] {"},
	{"guard: the workload's ReplicaSets", "rollout/revisions.go", "range w.sets {", "range w.sets[:0] {"},
	unguarded("an absent ReplicaSet", "rollout/revisions.go", "patch.Guard{Object: kinds.ReplicaSet.Named(o.Namespace, name)}"),
	unguarded("the workload", "rollout/revisions.go", "w.kind.Guard(w.object)"),
	unguarded("the next pod to be evicted", "rollout/next.go", "p.evictionGuards()..."),
	unguarded("Experiments", "rollout/next.go", "e.Guards()..."),
	unguarded("AnalysisRuns", "rollout/next.go", "kinds.AnalysisRun.Guard(run)"),
	{"guard: lanes", "traffic/observe.go", "p.plan.Changes.Guards = slices.Clip(picture.Lanes.Guards())", ""},
	{"guard: routers", "traffic/observe.go", "p.plan.Changes.Guards = append(p.plan.Changes.Guards, r.Guards...)", ""},
	{"guard: the owner of what is released", "rollout/release.go", "Guards: []patch.Guard{guard}", "Guards: []patch.Guard{guard}[:0]"},
}
