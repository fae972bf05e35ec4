package main

// ofLimits keep G2 and G4 where a proxy, its webhook or the cloud has rules of its own.
var ofLimits = []safeguard{
	always("sticky: a lane at weight 0 has clients", "traffic/observe.go", "!route.Sticky"),
	never("sticky: a target group is dropped before it is repointed", "traffic/point.go", "l.sticky && p.mustDrop(i)"),
	never("sticky: a dead group is dropped", "traffic/sticky.go", "dead && s.live.weights[k] > 0"),
	never("sticky: stable is wanted with a pod", "traffic/pods.go", "p.keepsStickyClients()"),
	always("name: a route has room for the lane", "traffic/shift.go", "s.spareNames(l.Role.IsArm()) > 0"),

	never("istio: a narrowed path keeps its rewrite", "istio/path.go", "len(both.Exact+both.Prefix) > len(have.matched)"),
	never("istio: a narrowed catch-all overtakes no neighbour", "istio/neighbours.go", "mayOverlap(ours, jsontree.Object(entry))"),
	{"istio: what the webhook refuses is not written", "istio/managed.go", "s.refusal(managed)", "(obstacle{})"},
	never("arm: its lane is missing until it has every rule", "subsets/armservice.go", "len(arm.DestinationRules) < len(arm.modelRules())"),
	never("arm: its Service gets no load balancer", "subsets/armservice.go", `strings.HasPrefix(key, "service.beta.kubernetes.io/")`),
	always("alb: what AWS refuses is not written", "alb/managed.go", `r.checkRoute(route, "") == nil`),
	never("alb: group stickiness stays under target stickiness", "alb/stickiness.go", "in.stickyTargets != (patch.Ref{})"),
	never("sticky: a target group keeps a pod", "traffic/model.go", "l.sticky"),
	never("sticky: no group is dropped onto a dead stable", "traffic/sticky.go", "s.loses(s.with(s.next))"),
	always("sticky: a drop settles before the group is named again", "traffic/sticky.go", `s.settled(s.routesSettleAt(), l.action("naming "+l.ID.String()))`),
	always("register: a restart waits for the last new target", "traffic/evict.go", "!p.podsRegister"),
	{"register: the last old pod waits", "traffic/model.go", "registers: podsRegister}", "registers: false}"},
}
