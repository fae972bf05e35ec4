package main

// ofRouters keep what Gateway API, NGINX and ALB ask for.
var ofRouters = []safeguard{
	never("needs stable: it keeps a pod", "traffic/observe.go", "routing.NeedsStable"),
	never("gateway: no copy is made for another rule's requests", "gateway/narrow.go", "other.covers(&m.match)"),
	{"gateway: a rule that a copy outranks keeps its requests", "gateway/narrow.go", "n.shield(&robbed[i], m, managed)", "_ = i"},
	never("gateway: a mirror leaves a header route its requests", "gateway/narrow.go", "wanted[i].Mirror"),
	{"gateway: a retreat tests the backends", "gateway/write.go", "testBackends(&p, rt, rule.index)", ""},
	never("gateway: a mirror needs a gateway that has them", "gateway/managed.go", "managed.Mirror && len(own) > 0"),
	never("gateway: a copy escapes no policy", "gateway/policies.go", "gatewayapi.NamesRule(object, rt.kind.Name(), rt.object, name)"),
	never("nginx: a path to the canary Service is refused", "nginx/backends.go", "in.namesCanaryBackend(other, p.users, objects)"),
	never("alb: no second group beside a login", "alb/read.go", "in.login != (serviceLogin{})"),
	never("sticky: Istio's buckets move with the weights", "istio/write.go", "!p.Empty()"),
	{"sticky: Gateway API's buckets move with the weights", "gateway/write.go", "r.divisions(rt, split.Weights)", "r.divisions(rt, nil)"},
	{"sticky: a bucket that is left behind keeps a pod", "internal/routing/sticky/sticky.go", "strays = append(strays, stray)", ""},
	never("sticky: a stray bucket is not closed onto a dead lane", "traffic/managed.go", "route.Stray"),
	never("sticky: a lost bucket is put back", "istio/istio.go", "r.lacksBuckets(i)"),
	always("nginx: only the stable Service's paths are copied", "nginx/canary.go", "sendsTo(&path, in.service(stable))"),
	never("nginx: another's Ingress is not taken", "nginx/read.go", "!in.isOrphan(p.ours)"),
	never("needs stable: every request is lost without it", "traffic/model.go", "f.router.NeedsStable"),
	always("leaving: not while stable is short", "traffic/shift.go", "s.stableTakesAll() && s.selects[s.live.router.lanes[s.live.router.stable]] == s.stable"),
	never("survey: stable keeps a pod for other routes", "rollout/internal/canary/want.go", "step.StablePods == 0 && replicas > 0 && at.StableShared"),
	{"survey: that outlasts the route", progress + "resume.go", "p.StableShared || ", ""},
	never("balancer: other pods stay until a first deploy's have registered", "traffic/point.go", "l.targetGroup && l.carries()"),
	never("balancer: one beside the router has clients", "traffic/observe.go", "balanced && len(picture.Routers) > 0"),
}
