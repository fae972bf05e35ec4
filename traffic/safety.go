package traffic

import "fmt"

// epsilon absorbs rounding in shares, which run from 0 to 1.
const epsilon = 1e-9

// flow is one route's traffic, given the pods behind its lanes.
type flow struct {
	endpoints
	router  *router
	route   *Route
	weights []int64
}

func (f flow) part(column int) float64 {
	return float64(max(0, f.weights[column])) / float64(max(1, sum(f.weights)+f.route.Foreign+f.route.Reserved))
}

// lost returns the share that reaches no ready pod.
func (f flow) lost() (share float64) {
	if r := f.router; r.NeedsStable && r.stable != nothing && f.behind(r.lanes[r.stable]) == 0 {
		return 1
	}
	for k, lane := range f.router.lanes {
		if f.behind(lane) == 0 {
			share += f.part(k)
		}
	}
	return share
}

// share returns the part of the route that a revision must cover. An unpinned
// lane spreads its part evenly over the ready pods that it reaches.
func (f flow) share(revision int) (share float64) {
	for k, lane := range f.router.lanes {
		switch {
		case !f.needsCover(k) || !f.reaches(lane, revision):
		case f.selects[lane] == everything:
			share += f.part(k) * float64(f.ready[revision]) / float64(max(1, f.behind(lane)))
		default:
			share += f.part(k)
		}
	}
	return share
}

// pinnedShare returns the part to cover that goes to the lanes which name a revision.
func (f flow) pinnedShare(revision int) (share float64) {
	for k, lane := range f.router.lanes {
		if f.selects[lane] == revision && f.needsCover(k) {
			share += f.part(k)
		}
	}
	return share
}

func (f flow) needsCover(column int) bool {
	return f.route.Kind == Steered || f.route.Kind == Fixed && column == f.router.stable
}

// pods returns how many of a revision's ready pods the route is sure to reach.
func (f flow) pods(revision int) int32 {
	pods := f.ready[revision]
	for k, lane := range f.router.lanes {
		if part, ok := f.parts[lane]; ok && f.selects[lane] == revision && f.weights[k] > 0 {
			pods = min(pods, part)
		}
	}
	return pods
}

// load returns the share that each of a revision's ready pods carries.
func (f flow) load(revision int) float64 {
	return f.share(revision) / max(float64(f.pods(revision)), epsilon)
}

// harm is what a move would do wrong. The zero value is none.
type harm struct {
	kind     harmKind
	revision int
	share    float64
}

// harmKind is ordered from the lightest to the gravest.
type harmKind int

const (
	harmless harmKind = iota
	overloads
	exposes
	drops
)

// judge is the rule that every move of traffic and every loss of pods must pass:
// it may not make a route's traffic worse off. Pods die by themselves, so it asks
// for "no worse" and not for "good". It returns the gravest harm.
func (p *planner) judge(before, after flow) (gravest harm) {
	owed := p.want.Replicas > 0
	lostBefore, lostAfter := before.lost(), after.lost()
	if owed && lostAfter > lostBefore+epsilon {
		return harm{kind: drops}
	}
	rescues := lostAfter < lostBefore-epsilon || p.widensShrinkingPart(before, after)
	for i := range p.revisions {
		share := after.share(i)
		if share < epsilon {
			continue
		}
		exposed := after.route.Kind == Steered && share > max(before.share(i), p.revisions[i].allowed)+epsilon
		// Serving requests outranks the steps, if stable cannot serve them alone.
		if exposed && (!rescues || p.stableServes(after.router) && !p.returnsToUnpinned(before, after)) {
			return harm{exposes, i, share}
		}
		short := after.ready[i] > 0 && min(after.pods(i), p.revisions[i].Available) < p.needsIn(before, after, i) && after.load(i) > before.load(i)+epsilon
		if short && gravest.kind == harmless && !rescues && !p.relieves(before, after, after.load(i)) {
			gravest = harm{overloads, i, share}
		}
	}
	return gravest
}

// widensShrinkingPart reports whether a move unpins a lane from a part of a
// revision that has lost more than the slack of the pods that its share needs.
// That counts as a rescue: a rolling Deployment is about to delete the rest too.
func (p *planner) widensShrinkingPart(before, after flow) bool {
	// A switched lane follows the largest part, and shares no request with a canary.
	if p.switched {
		return false
	}
	for k, lane := range before.router.lanes {
		part, ok := before.parts[lane]
		if !ok || after.selects[lane] != everything || after.behind(lane) <= part {
			continue
		}
		owed := min(float64(p.want.Replicas)*before.part(k), float64(p.revisions[before.selects[lane]].Replicas))
		if float64(part+p.slack()) < owed-epsilon {
			return true
		}
	}
	return false
}

// relieves reports whether traffic leaves pods that carried more than load. An
// arm or an adopted workload may be small on purpose, and is left only as covered.
func (p *planner) relieves(before, after flow, load float64) bool {
	for i := range p.revisions {
		if after.share(i) < before.share(i)-epsilon && before.load(i) > load+epsilon && p.revisions[i].Origin == Own {
			return true
		}
	}
	return false
}

// returnsToUnpinned reports whether a move gives weight to a stable lane that is
// meant to reach every revision.
func (p *planner) returnsToUnpinned(before, after flow) bool {
	return p.want.Unpinned && after.weights[after.router.stable] > before.weights[before.router.stable]
}

func (p *planner) stableServes(r *router) bool {
	if r.stable == nothing {
		return false
	}
	i := r.lanes[r.stable]
	return p.live.selects[i] == p.stablePin() && p.live.behind(i) > 0
}

// judgeEndpoints judges a change of selectors or pods on every route.
func (p *planner) judgeEndpoints(after endpoints) (gravest harm) {
	for before := range p.flows {
		changed := before
		changed.endpoints = after
		if h := p.judge(before, changed); h.kind > gravest.kind {
			gravest = h
		}
	}
	if p.want.Replicas == 0 || p.acceptsOutage() {
		return gravest
	}
	for i := range p.lanes {
		// The routes do not show all of a lane's clients, nor a loss where all is lost already.
		if l := &p.lanes[i]; (l.unmanaged || l.sticky || l.steered) && p.live.behind(i) > 0 && after.behind(i) == 0 {
			return harm{kind: drops}
		}
	}
	return gravest
}

// acceptsOutage reports whether the want leaves no way to replace the last
// pod but to stop it first.
func (p *planner) acceptsOutage() bool {
	return p.pooled && p.want.MaxSurge == 0 && p.want.MaxUnavailable >= p.want.Replicas
}

// flows yields the live flow of each route, less those that repeat the last.
func (p *planner) flows(yield func(flow) bool) {
	for i := range p.routers {
		r := &p.routers[i]
		for j := range r.Routes {
			route := &r.Routes[j]
			if (j == 0 || !route.equal(&r.Routes[j-1])) && !yield(flow{p.live, r, route, route.Weights}) {
				return
			}
		}
	}
}

// highestShare returns the most of any route that a revision carries.
func (p *planner) highestShare(revision int) (share float64) {
	for f := range p.flows {
		share = max(share, f.share(revision))
	}
	return share
}

func (p *planner) explain(h harm) string {
	if h.kind == drops {
		return "requests would reach no ready pod; continues when they have somewhere else to go"
	}
	r := &p.revisions[h.revision]
	if h.kind == exposes {
		return fmt.Sprintf("%s would get %s of the traffic and is allowed %s; continues when %s can take the rest",
			r.Name, percent(h.share), percent(r.allowed), p.revisions[p.stable].Name)
	}
	return fmt.Sprintf("%s would carry %s, which needs %d ready pods, and it has %d; continues when enough are ready",
		r.Name, percent(h.share), p.needs(h.revision, h.share), p.available(h.revision))
}

func percent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }
