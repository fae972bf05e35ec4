package main

// ofRouters keep what Gateway API and NGINX ask for.
var ofRouters = []safeguard{
	never("needs stable: it keeps a pod", "traffic/observe.go", "routing.NeedsStable"),
	never("gateway: no copy is made for another rule's requests", "gateway/narrow.go", "other.covers(&m.match)"),
	{"gateway: a rule that a copy outranks keeps its requests", "gateway/narrow.go", "n.shield(&robbed[i], m, managed)", "_ = i"},
	never("gateway: a mirror leaves a header route its requests", "gateway/narrow.go", "wanted[i].Mirror"),
	{"gateway: a retreat tests the backends", "gateway/write.go", "testBackends(&p, rt, rule.index)", ""},
	always("nginx: only the stable Service's paths are copied", "nginx/canary.go", "sendsTo(&path, in.service(stable))"),
	never("nginx: another's Ingress is not taken", "nginx/read.go", "!in.isOrphan(p.ours)"),
	never("needs stable: every request is lost without it", "traffic/model.go", "f.router.NeedsStable"),
	always("leaving: not while stable is short", "traffic/shift.go", "s.stableTakesAll() && s.selects[s.live.router.lanes[s.live.router.stable]] == s.stable"),
}
