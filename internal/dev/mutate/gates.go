package main

// ofGates keep G5 and G7.
var ofGates = []safeguard{
	never("step: none is passed while requests go unanswered", progress+"advance.go", "moves.IsWaiting(traffic.WaitUnanswered)"),
	never("step: passing one is guarded", progress+"progress.go", "p.Steps.Index > stored.Index && !p.SkipsSteps"),
	never("promote: the background analysis has measured", progress+"advance.go", "at.AwaitsEvidence"),
	never("run: it belongs to its spec", progress+"results.go", "!analysis.IsFrom(run, analysis.Digest(spec))"),
	never("run: one that was stopped unmeasured is no evidence", progress+"results.go", "!analysis.Measured(run)"),
	never("run: it starts when the canary answers", progress+"runs.go", "!moves.CanaryServes"),
	always("run: it starts when its arguments have values", progress+"runs.go", `p.Lacking(facts, step.Args) == ""`),
	never("experiment: it belongs to its spec", progress+"results.go", "!analysis.IsFrom(e, analysis.Digest(step))"),
	never("experiment: one that was stopped early is no evidence", progress+"results.go", "e.StoppedEarly()"),
	{"experiment: its analyses have measured", "internal/owned/arms/status.go", `name := e.Unmeasured(status); name != ""`, `name := ""; name != ""`},
	never("rollback: the revision has been stable", progress+"phase.go", "p.Current.StableAs == 0"),
	never("rollback: it has not been aborted since", progress+"phase.go", `p.Current.Aborted != ""`),
	{"history: stable is recalled by its mark", progress + "stable.go", "rs := facts.Sets.LastStable()", "var rs *snapshot.ReplicaSet"},
	never("history: an adoption with steps guesses no stable", progress+"stable.go", "facts.AdoptsWithSteps()"),
	{"history: a stable that is gone makes no first deploy", progress + "stable.go", "p.Baseline = StableGone", ""},
	always("history: a stand-in keeps its place", progress+"stable.go", "!serves"),
	{"deadline: progress is a high-water mark", progress + "deadline.go", "mark.pods, mark.ready = max(mark.pods, old.pods), max(mark.ready, old.ready)", ""},
}
