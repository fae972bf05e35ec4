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

var safeguards = slices.Concat(ofRule, ofMoves, ofAborts, ofGates, ofTenants, ofLimits, ofRouters, ofBlueGreen, ofRecord, ofSigns)

// ofMoves keep G1 to G3.
var ofMoves = []safeguard{
	{"model: a lane that no router knows keeps a pod", "traffic/model.go", "return l.unmanaged", "return false"},
	{"model: the stable lane keeps a pod", "traffic/model.go", "return p.want.Stable.Pods > 0\n", "return false\n"},
	never("model: an arm has the last pod of a stable to come", "traffic/model.go", "own.readyIn(p.world.groups) == 0"),
	never("model: a lane selects by all its labels", "traffic/observe.go", `r.lacks(l.Selector) != ""`),
	never("model: a missing host reaches nothing", "traffic/observe.go", `l.Broken != ""`),
	{"model: routes that were not read may be anything", "traffic/remember.go", "p.guessRoutes(span{})", ""},
	{"model: and so may their lanes", "traffic/remember.go", "append(selection.held, p.anySelector(span{unread: true})...)", "selection.held"},
	{"model: a proxy may have a lane that is gone", "traffic/observe.go", "p.observeGoneLanes()", ""},
	{"model: a proxy may lack new pods", "traffic/remember.go", "p.withoutNewPods(lag, l.targetGroup)", "nil"},
	{"settle: a write that was reverted unseen counts", "traffic/record.go", "hold(it.value, now)\n", ""},
	{"settle: the routes of a target group take its time", "traffic/remember.go", "max(p.settle, p.targetGroupSettle)\n", "p.settle\n"},
	{"settle: a time in the future restarts the wait", "traffic/record.go", "err != nil || at.After(now)", "err != nil"},

	never("cure: harm is not left standing", "traffic/next.go", "p.needsCure()"),
	{"cure: one that time holds up is waited for", "traffic/cure.go", "{isAdmitted, isAdmittedInTime}", "{isAdmitted}"},
	never("cure: a dropped target group has to register first", "traffic/remember.go", "!l.isNamedIn(e.value)"),
	never("cure: stable grows beside a canary that is far short", "traffic/pods.go", "p.isFarShort(p.canary, f.part(k))"),
	never("cure: and in a pool", "traffic/pods.go", "p.pooled && p.isPoolFarShort()"),
	never("cure: the last stable revision is the fallback", progress+"advance.go", "!facts.Config.Alternates()"),

	never("point: the revision has a ready pod", "traffic/point.go", "(pin != owner || !l.leadsPods())"),
	never("point: a busy lane reaches the revision", "traffic/point.go", "l.steered && pin != p.stable && p.misses(i, pin)"),
	never("point: a lane that no router knows is covered", "traffic/point.go", "ready < needed"),
	never("point: a lane follows a rolling workload", "traffic/point.go", "most.readyFor(selector) > p.behind(i)"),
	{"point: not in the plan that shifts", "traffic/shift.go", "func(*shift)) {\n\tif p.moving {", "func(*shift)) {\n\tif false {"},
	always("remove: no route names the lane", "traffic/point.go", "!l.named"),
	always("remove: settle", "traffic/point.go", `p.settled(p.routesSettleAt(), l.action("removing "+l.ID.String()))`),
	always("remove: settle before a target group is unnamed", "traffic/shift.go", `s.settled(s.routesSettleAt(), l.action("dropping "+l.ID.String()))`),
	always("raise: the wanted pods are ready", "traffic/shift.go", "s.available(owner) >= s.attainable(owner)"),
	never("lower: not onto a dead stable", "traffic/shift.go", "s.behind(to) == 0 && s.want.Replicas > 0"),
	always("open: the lane serves the canary", "traffic/managed.go", "p.serves(i) && p.selects[i] == p.canary"),
	never("close: its requests are still served", "traffic/managed.go", "surplus && !p.mayLeave(i, false, r, split)"),
	always("grow: within maxSurge", "traffic/grow.go", "p.want.MaxSurge == nil"),
	never("grow: not in a hand-back", "traffic/pods.go", "p.handsBack()"),
	never("grow: a workload whose lane is to be pinned again", "traffic/pods.go", "p.want.Stable.MaxPods > 0"),
	{"shrink: a revision that no lane can leave out", "traffic/shrink.go", "case p.staysReachable(i),", "case false,"},
	{"guard: lanes", "traffic/observe.go", "slices.Clip(picture.Lanes.Guards())", "nil"},

	never("shrink: a wrong Service holds no abort", "traffic/shrink.go", "p.pooled && p.want.Aborted && p.canary != nothing"),
	{"grow: maxSurge binds a first deploy", "traffic/grow.go", "(i == p.canary || i == p.stable && p.want.Unpinned)", "i == p.canary"},
	never("want: no open lane keeps arms serving", "rollout/internal/canary/want.go", "len(facts.Experiments) > 0"),
	never("shrink: and whatever is wrong with the preview", "traffic/shrink.go", "p.want.Aborted && i != p.stable"),
	always("point: a small workload takes over only from no pods", progress+"stable.go", "!hasPods(facts.Sets)"),
	never("point: a sync is undone whatever the steps are", "traffic/next.go", "isStable(l) && l.steered"),
	never("reach: a role's label stays while a lane needs it", "traffic/reach.go", "r.NextLabels != nil && !p.mayRelabel(j)"),

	never("open: a pod is available", "traffic/managed.go", "p.available(p.canary) == 0"),

	never("grow: the status has caught up", "traffic/grow.go", "max(r.Available, r.Ready) > r.Replicas"),
	never("grow: a target group selects the pods first", "traffic/grow.go", "selected != revision && !serving || l.unregistered"),
	never("grow: within a written maxSurge with a router", "rollout/internal/canary/want.go", "spec.MaxSurge != nil"),
	never("grow: for traffic that has nowhere else to go", "traffic/pods.go", "share > r.allowed+epsilon"),
	{"grow: no pod at replicas 0", "internal/steps/pods.go", "case replicas == 0:\n\t\treturn 0, 0\n\tcase scale", "case scale"},

	never("shrink: the delay starts when traffic has left", "traffic/shrink.go", "p.laneTo(i) != nil"),
	never("shrink: the delay has passed", "traffic/shrink.go", "p.now.Before(r.ScaleDownAt)"),

	{"evict: within the allowance", "traffic/evict.go", "p.world.slack-p.unavailable()", "r.Outdated"},
	{"evict: no pods go while pods and status disagree", "traffic/observe.go", `p.distrust("the status of "`, `_ = ("the status of "`},
	always("evict: no traffic moves while pods and status disagree", "traffic/next.go", "!p.overcounted"),
	never("guard: the switch that says what is stable", "traffic/pods.go", "p.switched"),
	never("delete: a ReplicaSet outlives its terminating pods", "rollout/internal/writes/history.go", "facts.MayHaveTerminatingPods(rs)"),
	never("delete: not before its pods have been read", "rollout/internal/writes/history.go", "at.StableHash != facts.Rollout.Status.StableRS"),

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
	{"guard: routers", "traffic/observe.go", "p.plan.Changes.Guards = append(p.plan.Changes.Guards, r.Guards...)", ""},
	{"guard: the owner of what is released", "rollout/internal/release/release.go", "Guards: guards,", "Guards: guards[:0],"},
}
