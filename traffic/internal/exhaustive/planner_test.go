package exhaustive

import (
	"slices"
	"strconv"
	"time"

	"github.com/trafficshift/trafficshift/patch"
	"github.com/trafficshift/trafficshift/traffic"
)

const longAgo, earlier, justNow = "2030-01-01T00:00:00Z", "2030-01-01T00:30:00Z", "2030-01-01T01:00:00Z"

func (w *world) want() traffic.Want {
	target := func(i int) traffic.Target {
		return traffic.Target{Hash: nameOf(i), Weight: int32(max(0, w.weights.weight(i))), Pods: int32(w.pods[i])}
	}
	want := traffic.Want{
		Replicas: int32(w.replicas), Total: total, Stable: target(stable), Aborted: w.aborted,
		MaxUnavailable: int32(w.unavailable),
	}
	if w.steering == byPods {
		want.MaxSurge = new(int32(w.surge))
	}
	for i := canary; i < revisions; i++ {
		switch {
		case i == canary && (w.pods[i] > 0 || w.aborted && w.steering == byPods):
			want.Canary = target(i)
		case w.pods[i] > 0:
			want.Arms = []traffic.Arm{{Target: target(i), Role: "arm"}}
		default:
			want.Retiring = append(want.Retiring, traffic.Retiring{Hash: nameOf(i)})
		}
	}
	if w.weights.header {
		want.Routes = []traffic.ManagedRoute{{Name: "testers"}}
	}
	return want
}

// planner shows states to [traffic.Next]. It is their lanes, and takes the writes.
type planner struct {
	*world
	wanted traffic.Want
	state
	moves []move
}

// plan returns the moves from a state, in their order, and what the planner waits for.
func (p *planner) plan(s state) ([]move, []traffic.Wait, error) {
	p.state, p.moves = s, p.moves[:0]
	picture := traffic.Picture{Revisions: p.pictured(), Switched: p.steering == bySelector, Record: p.record()}
	if s.doubt == unread {
		picture.Unread = "some object"
	}
	if p.world.lanes > 0 {
		picture.Lanes = p
	}
	if p.steering == byWeights {
		picture.Routers = []traffic.Router{router{p}}
	} else if p.has(targetGroups) {
		picture.TargetGroupLanes = []traffic.LaneID{p.laneID(stable)}
	}
	now := time.Date(2030, 1, 1, 1, 0, 1, 0, time.UTC)
	plan, err := traffic.Next(picture, p.wanted, now, traffic.Options{})
	for _, scale := range plan.Scales {
		p.moves = append(p.moves, move{scales, selectorNamed(scale.Hash), int(scale.Replicas)})
	}
	for _, eviction := range plan.Evictions {
		p.moves = append(p.moves, move{evicts, stable, int(eviction.Pods)})
	}
	return p.moves, plan.Waits, err
}

func selectorNamed(hash string) int {
	return slices.Index([]string{"stable", "canary", "old", ""}, hash)
}

func (p *planner) pictured() []traffic.Revision {
	all := make([]traffic.Revision, revisions)
	for i, pods := range p.pods {
		all[i] = traffic.Revision{Hash: nameOf(i), Name: nameOf(i), Replicas: int32(pods.replicas), Available: int32(pods.available()), Ready: int32(pods.ready)}
		if p.has(labels) {
			all[i].Labels = labelsMissing(reachOf(unpinned) &^ setOf(i))
		}
	}
	if all[stable].Outdated = int32(p.outdated); p.has(arms) {
		all[arm].Origin = traffic.Experimental
	}
	return all
}

// labelsMissing returns labels that some revisions lack.
func labelsMissing(some set) map[string]string {
	labels := map[string]string{}
	for i := range some.all {
		labels["not-"+nameOf(i)] = "true"
	}
	return labels
}

func (w *world) hasSubsets() bool {
	return w.steering == byWeights && !w.has(targetGroups) && !w.has(needsStable)
}

func (w *world) laneID(i int) traffic.LaneID {
	if w.hasSubsets() {
		return traffic.LaneID{Subset: nameOf(i)}
	}
	return traffic.LaneID{Service: nameOf(i)}
}

// record writes a state's memory in the format of rollout/STORED.md.
func (p *planner) record() string {
	text := make([]byte, 0, 512)
	item := func(parts ...string) {
		for _, part := range parts {
			text = append(text, part...)
		}
		text = append(text, ' ')
	}
	changed := justNow
	if p.doubt == frozen {
		changed = earlier
	}
	was := func(key, value string) {
		if item(key, "<", value, "@", changed); p.doubt == frozen {
			item(key, "^Pending@")
		}
	}
	for i, l := range p.state.lanes[:p.world.lanes] {
		value := encodeLane(int(l.selects), set(l.misses))
		if i == canary && p.route.canary == traffic.Unnamed {
			value += "~"
		}
		item(p.key(i), "=", value, "@", longAgo)
		if p.doubt == forgotten {
			was(p.key(i), "?")
		}
		for selector := range set(l.held).all {
			was(p.key(i), encodeLane(selector, set(l.misses)))
		}
		for misses := range set(l.missed).all {
			was(p.key(i), encodeLane(int(l.selects), set(misses)))
		}
		if p.doubt == queued {
			item(p.key(i), "^Queued@")
		}
	}
	if p.steering == bySelector || p.world.lanes == 0 {
		item("unseen=*@", longAgo)
	}
	for i, pods := range p.pods {
		switch {
		case set(p.fresh).has(i):
			item("pods/", nameOf(i), "=some@", changed)
			was("pods/"+nameOf(i), "none")
		case pods.ready > 0:
			item("pods/", nameOf(i), "=some@", longAgo)
		default:
			item("pods/", nameOf(i), "=none@", longAgo)
		}
	}
	if p.steering == byWeights {
		item("routes=", p.encode(p.route), "@", longAgo)
		if p.doubt == forgotten {
			was("routes", "?")
		}
	}
	for n := range p.heldRoutes.all {
		was("routes", p.encode(routeNumbered(n)))
	}
	item("demand=", strconv.Itoa(int(p.replicas)))
	return string(text)
}

func encodeLane(selector int, misses set) string {
	for i := range misses.all {
		return nameOf(selector) + "~" + nameOf(i)
	}
	return nameOf(selector)
}

func (w *world) key(lane int) string {
	if w.hasSubsets() {
		return [...]string{"subset/stable", "subset/canary", "subset/old"}[lane]
	}
	return [...]string{"service/stable", "service/canary"}[lane]
}

func (w *world) encode(r route) string {
	text := strconv.AppendInt(make([]byte, 0, 128), total, 10)
	for i := range w.lanes {
		if r.weight(i) > 0 || i == stable && w.has(needsStable) {
			text = strconv.AppendInt(append(append(append(text, '|'), w.key(i)...), ':'), int64(r.weight(i)), 10)
		}
	}
	if text = append(text, ';'); w.has(usersRoute) {
		text = append(append(append(text, "1|"...), w.key(stable)...), ":1;"...)
	}
	if w.has(needsStable | usersRoute) {
		text = append(append(append(text, "0|"...), w.key(stable)...), ":1;"...)
	}
	if r.header {
		text = append(append(append(text, "0|"...), w.key(canary)...), ":1;"...)
	}
	for i := range w.lanes {
		if r.weight(i) != traffic.Unnamed && (w.has(targetGroups) || i == arm) {
			text = append(append(append(text, "0|"...), w.key(i)...), ":0;"...)
		}
	}
	return string(text)
}

func (p *planner) Lanes() []traffic.Lane {
	all := make([]traffic.Lane, p.world.lanes)
	for i := range all {
		selector := int(p.state.lanes[i].selects)
		all[i] = traffic.Lane{ID: p.laneID(i), Role: [...]traffic.Role{traffic.Stable, traffic.Canary, "arm"}[i], Missing: selector == absent}
		if selector < unpinned {
			all[i].Hash = nameOf(selector)
		}
		if p.has(labels) {
			all[i].Selector = labelsMissing(set(p.state.lanes[i].misses))
		}
	}
	return all
}

func (p *planner) Guards() []patch.Guard { return nil }

func (p *planner) Write(moves []traffic.LaneMove) []patch.Write {
	for _, m := range moves {
		selector := selectorNamed(m.Hash)
		if m.Remove {
			selector = absent
		}
		p.moves = append(p.moves, move{points, selectorNamed(m.Lane.Subset + m.Lane.Service), selector})
	}
	return make([]patch.Write, len(moves))
}

type router struct{ *planner }

func (r router) Routing() traffic.Routing {
	routing := traffic.Routing{Routes: []traffic.Route{{Kind: traffic.Steered}}, TargetGroups: r.has(targetGroups), NeedsStable: r.has(needsStable)}
	if r.doubt == frozen {
		routing.Behind = "the control plane is frozen"
	}
	routing.Lanes, routing.Routes[0].Weights = make([]traffic.LaneID, r.world.lanes), make([]int64, r.world.lanes)
	for i := range r.world.lanes {
		routing.Lanes[i], routing.Routes[0].Weights[i] = r.laneID(i), int64(r.route.weight(i))
	}
	if r.has(usersRoute) {
		routing.Routes = append(routing.Routes, traffic.Route{Kind: traffic.Fixed, Weights: []int64{1, traffic.Unnamed}})
	}
	if r.route.header {
		routing.Routes = append(routing.Routes, traffic.Route{Kind: traffic.Fixed, Managed: true, Weights: []int64{traffic.Unnamed, 1}})
	}
	return routing
}

func (r router) CompareManaged(wanted []traffic.ManagedRoute) (missing, surplus bool) {
	return len(wanted) > 0 && !r.route.header, len(wanted) == 0 && r.route.header
}

func (r router) Write(split traffic.Split) []patch.Write {
	next := r.route
	if weights := split.Weights[0]; weights != nil {
		if next.canary = int8(weights[canary]); len(weights) > arm {
			next.arm = int8(weights[arm])
		}
	}
	if split.SetManaged {
		next.header = len(split.Managed) > 0
	}
	r.moves = append(r.moves, move{kind: routes, to: next.number()})
	return make([]patch.Write, 1)
}
