package main

// ofGates keep G5 and G7.
var ofGates = []safeguard{
	never("step: none is passed while requests go unanswered", progress+"advance.go", "moves.IsWaiting(traffic.WaitUnanswered)"),
	never("step: passing one is guarded", progress+"progress.go", "p.Steps.Index > stored.Index && !p.SkipsSteps"),
	never("promote: the background analysis has measured", progress+"advance.go", "at.AwaitsEvidence"),
	never("run: it belongs to its spec", progress+"results.go", "!analysis.IsFrom(run, analysis.Digest(spec))"),
	never("run: one that was stopped unmeasured is no evidence", progress+"results.go", `analysis.Unproven(run, p.Now) != ""`),
	never("evidence: every metric has had a success", "internal/owned/analysis/evidence.go", "successes(&m.result) == 0"),
	never("evidence: it is current", "internal/owned/analysis/evidence.go", "!inFlight && now.After(due.Add(lateBy))"),
	never("evidence: the revision has had its pods", progress+"evidence.go", "!moves.CanaryAnswers"),
	never("evidence: and its traffic", progress+"evidence.go", "weight > 0 && !moves.CanaryHasShare"),
	never("evidence: a run that has lacked them cannot pass", progress+"results.go", "facts.Record.OpenRuns.Has(run.Name)"),
	never("evidence: an experiment has had its pods", "internal/owned/arms/status.go", "arm.isDown()"),
	never("run: it starts when the canary answers", progress+"runs.go", "!moves.CanaryServes"),
	always("run: it starts when its arguments have values", progress+"runs.go", `p.Lacking(facts, step.Args) == ""`),
	never("experiment: it belongs to its spec", progress+"results.go", "!analysis.IsFrom(e, analysis.Digest(step))"),
	never("experiment: one that was stopped early is no evidence", progress+"results.go", "e.StoppedEarly(p.Now)"),
	{"experiment: its analyses have measured", "internal/owned/arms/status.go", `why := e.unproven(status, now); why != ""`, `why := ""; why != ""`},
	{"rollback: the revision has been stable", progress + "phase.go", "if !p.Earlier.Has(p.Hash) {", "if false {"},
	{"rollback: it has not been aborted since", recovery + "cluster.go", " && !history.Withdrawn.Has(rs.Hash)", ""},
	{"history: stable is recalled by its mark", recovery + "cluster.go", "rs := facts.Sets.LastStable()", "var rs *snapshot.ReplicaSet"},
	never("history: an adoption with steps guesses no stable", recovery+"cluster.go", "facts.Flags.AdoptsWithSteps"),
	{"history: a stable that is gone makes no first deploy", progress + "stable.go", `p.Baseline, p.StandIn = StableGone, ""`, ""},
	{"history: a stand-in keeps its place", progress + "stable.go", "facts.Sets.ByHash(p.StandIn), facts.Workload", `facts.Sets.ByHash(""), facts.Workload`},
	{"deadline: progress is a high-water mark", progress + "deadline.go", "max(reached.Ready, last.Reached.Ready)", "reached.Ready"},
}
