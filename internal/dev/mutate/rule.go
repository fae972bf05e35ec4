package main

const rule, harm = "traffic/rule.go", "traffic/harm.go"

// ofRule are the clauses of the rule. Only the exhaustive check counts as catching them.
var ofRule = []safeguard{
	never("rule: no request goes unanswered", harm, "after.lost > before.lost+epsilon"),
	never("rule: no revision gets more than it is allowed", harm, "share > max(before.shares[i], g.allowed)+epsilon"),
	never("rule: no revision is overloaded", harm, "busier && g.available < needed"),
	never("rule: a pool keeps its pods", rule, "h.kind != harmless"),
	always("rule: only a rescue may cost anything", rule, "rescued && (!route.isLive() || t.rescues(route))"),
	always("rule: only less exposure may cost overload", harm, "after.excess() < before.excess()-epsilon"),
	{"rule: and only within the slack", harm, "needed = g.needsAtLeast(l.demand, l.slack, share)", "needed = 1"},
	always("rule: relief is from pods that are as busy", harm, "before.load(i) > load-epsilon"),
	always("rule: only a stand-in makes way", harm, "g.standsIn"),
	{"rule: a proxy may hold an earlier route", rule, "t.counts(route.span) &&", "route.isLive() &&"},
	{"rule: a proxy may hold an earlier selector", rule, "try(held.span, held.value&lane.labels, held.value&lane.labels)", "_ = held"},
	{"rule: a target group may lack pods", rule, "try(known.span, before&known.value, after&known.value)", "_ = known"},
	never("rule: a target group's new pods have to register", rule, "moves && lane.registers"),
}
