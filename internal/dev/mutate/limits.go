package main

// ofLimits keep G2 and G4 where a proxy, its webhook or the cloud has rules of its own.
var ofLimits = []safeguard{
	never("sticky: a target group keeps a pod", "traffic/safety.go", "l.sticky"),
	always("sticky: a lane at weight 0 has clients", "traffic/observe.go", "!route.Sticky"),
	never("sticky: a target group is dropped before it is repointed", "traffic/point.go", "l.sticky && p.mustDrop(i)"),
	never("sticky: a dead group is dropped", "traffic/sticky.go", "dead && s.live.weights[k] > 0"),
	never("sticky: no group is dropped onto a dead stable", "traffic/sticky.go", "after.lost() > epsilon"),
	always("sticky: a drop settles before the group is named again", "traffic/sticky.go", `s.settled(s.routesSettleAt, "naming "+l.ID.String())`),
	never("sticky: stable is wanted with a pod", "traffic/pods.go", "p.keepsStickyClients()"),
	never("name: a route has room for the lane", "traffic/shift.go", "taken >= most"),
	{"register: a restart waits without a router", "traffic/register.go", "return p.targetGroups || ", "return "},
	never("register: a revision's last pod is evicted once another's has", "traffic/evict.go", "pods >= p.live.ready[i]"),
	always("register: the last old pod waits", "traffic/shrink.go", "p.settled(p.lastPodGoesAt(i), what)"),

	never("istio: a narrowed path keeps its rewrite", "istio/path.go", "len(both.Exact+both.Prefix) > len(have.matched)"),
	never("istio: a narrowed catch-all overtakes no neighbour", "istio/neighbours.go", "mayOverlap(ours, jsontree.Object(entry))"),
	never("istio: what the webhook refuses is not written", "istio/managed.go", "s.refusal(managed) != (obstacle{})"),
	never("arm: its lane is missing until it has every rule", "subsets/armservice.go", "len(arm.DestinationRules) < len(arm.modelRules())"),
	never("arm: its Service gets no load balancer", "subsets/armservice.go", `strings.HasPrefix(key, "service.beta.kubernetes.io/")`),
	always("alb: what AWS refuses is not written", "alb/managed.go", `r.checkRoute(route, "") == nil`),
	never("alb: group stickiness stays under target stickiness", "alb/stickiness.go", "in.stickyTargets != (patch.Ref{})"),
}
