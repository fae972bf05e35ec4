package main

const progress = "rollout/internal/progress/"

// ofAborts keep G6.
var ofAborts = []safeguard{
	never("abort: the retreat goes first, alone", "traffic/dependence.go", "d.retreat && !p.detours()"),
	never("abort: a router is tested by its fields", "traffic/shift.go", "p.want.Aborted && !p.detours()"),
	never("abort: no guard on the canary", "traffic/dependence.go", "p.stableTakesAll() && !p.pooled"),
	{"abort: stable is guarded", "traffic/order.go", " && !slices.Contains(w.Stable, guard.Object)", ""},
	{"abort: the stable lane is guarded", "traffic/order.go", " && !slices.Contains(d.retreatGuards, guard.Object)", ""},
	never("abort: one that is not stored yet is guarded", "traffic/order.go", "w.RetreatNeedsOwner"),
	never("abort: stable's pods are a retreat", "traffic/pods.go", "i == p.stable && replicas > r.Replicas"),
	{"abort: it outranks a full promotion", progress + "resume.go", "p.PromoteFull && p.AbortedAt != nil", "p.PromoteFull"},
	{"abort: a new Rollout inherits it", recovery + "cluster.go", "= inheritsAbort(facts),", "= false,"},
	{"abort: a promote does not hide a failure", progress + "results.go", `p.storedFailure(facts); cause != ""`, "p.storedFailure(facts); false"},
	{"abort: an invalid adoption needs no status", recovery + "cluster.go", `r.StableHash == "" && !facts.Workload.HasPods()`, `r.StableHash == ""`},
	never("abort: an invalid adoption needs no revision", recovery+"cluster.go", "facts.Routing.IsPinned()"),
	never("groups: a guard stops only those that pick it", "patch/apply.go", "slices.Contains(group.Guards, guard.Object)"),
	never("groups: the tests must pass", "patch/apply.go", "a.client.Write(ctx, test) != nil"),
	never("groups: those that come after a failed one stop", "patch/apply.go", "a.stopped[name]"),
	never("groups: a refusal is reported", "patch/apply.go", "changes.Refusals != nil"),
	{"abort: it waits for no guess", rule, "m.retreat || rescued", "rescued"},
	never("abort: without a router, the canary's pods are a retreat", "traffic/pods.go", "p.retreatsByPods(i)"),
	never("abort: a lane that keeps its pods is a retreat", "traffic/point.go", "p.retreatsByPods(p.selects[i])"),
	never("abort: pods that only look unready stay", "traffic/pods.go", "p.restsOnUnreadyPods(i, replicas)"),
	never("abort: its wait ends without a status", "traffic/order.go", "d.retreatWaits && p.RecordDue"),
	always("abort: targets register without a status", "traffic/remember.go", `l.Hash != ""`),
}
