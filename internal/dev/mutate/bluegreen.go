package main

const blueGreen = "rollout/internal/bluegreen/"

// ofBlueGreen keep the guarantees where one selector moves all the traffic.
var ofBlueGreen = []safeguard{
	{"blue-green: the switch is judged as a route", "traffic/observe.go", "p.observeSwitch()", ""},
	always("blue-green: the switch needs the weight", "traffic/switch.go", "p.want.Canary.Weight >= p.want.Total"),
	never("blue-green: a removed gate's failure aborts", "rollout/internal/snapshot/snapshot.go", "!run.Status.Finished()"),
	never("blue-green: an analysis waits for all pods", "traffic/switch.go", "p.available(p.canary) < p.required(p.canary)"),
	never("blue-green: a pause holds the preview", "traffic/targets.go", "p.want.CanaryLane == NotYet"),
	always("blue-green: a pause holds the switch", blueGreen+"want.go", "!held || switched"),
	always("blue-green: the switch needs an approval", progress+"phase.go", "p.Steps.Index >= facts.Outline.Approval"),
	never("blue-green: a selector is no approval", recovery+"status.go", "isNoted(status, withheld)"),
	always("blue-green: a gate can be added before the switch", progress+"phase.go", "facts.Outline.Approval > 0"),
	always("blue-green: a stale checkpoint is no approval", recovery+"status.go", "!paused && analysed"),
	never("blue-green: an edited analysis runs again", blueGreen+"gates.go", "!analysis.IsFrom(run, analysis.Digest(spec))"),
	{"blue-green: a retry forgets the runs", blueGreen + "report.go", "case at.StartedOver:", "case false:"},
	{"blue-green: a fast rollback has been stable", progress + "phase.go", " || !p.Earlier.Has(p.Hash)", ""},
	always("blue-green: a lost status promotes nothing", "traffic/stable.go", "!p.Switched"),
	never("blue-green: a dead lane takes the first pod", "traffic/switch.go", "ready > 0 && p.behind(i) == 0 || ready > p.behind(i) && p.selects[i] == p.stable && p.isFarShort(p.stable, 1)"),
	always("blue-green: a dead revision loses the lane", "traffic/switch.go", "p.revisions[p.canary].ready > 0 && (!p.isFarShort(p.canary, 1) || p.isFarShort(p.stable, 1) || p.revisions[p.stable].Mixed)"),
	{"blue-green: an analysis waits for the switch to settle", "traffic/switch.go", "p.settledAt(&l.history, p.lagOf(l))", "p.now"},
	never("blue-green: gated pods are selected early", "traffic/targets.go", "p.gatedCanary"),
	never("blue-green: a target group selects both revisions first", "traffic/point.go", "p.switched || l.unmanaged && !l.steered"),
}
