package traffic

import (
	"cmp"
	"fmt"
	"sort"
)

// The planner proposes moves toward the want, and knows nothing of safety. Each goes
// through try, so a wait for the proxies is only a refusal that time ends.

// try makes a move if the rule admits it. Otherwise it adds a wait for doing what.
func (p *planner) try(m move, what action) bool {
	if !p.admits(m, what) {
		return false
	}
	p.world.apply(m, p.now.Add(max(1, p.settle)))
	return true
}

// admits is try, and makes no move.
func (p *planner) admits(m move, what action) bool {
	refused := p.world.admit(m)
	switch {
	case refused == nil:
		return true
	case refused.overdue && p.unarrived != "":
		p.settling = true
	case !refused.until.IsZero():
		p.settled(refused.until, what)
	case refused.guess && p.unread+p.unreleased != "":
		p.hold(what, cmp.Or(p.unread, p.unreleased))
	default:
		p.hold(p.explain(what, refused.harm))
	}
	return false
}

// admitsPart returns how much of a move to make now. It adds waits for the rest.
func (p *planner) admitsPart(all int64, part func(int64) move, what action) int64 {
	if p.admits(part(all), what) {
		return all
	}
	n := p.furthest(all, part, isAdmittedInTime)
	if n > 0 && !p.admits(part(n), what) {
		return p.furthest(n, part, isAdmitted)
	}
	return n
}

// furthest returns the largest part of a move, from 0 to all, whose answer passes a test.
func (p *planner) furthest(all int64, part func(int64) move, passes func(*refusal) bool) int64 {
	return largest(all, func(n int64) bool { return passes(p.world.admit(part(n))) })
}

// largest returns the last number up to all that passes a test, as do those before it, or 0.
func largest(all int64, passes func(int64) bool) int64 {
	if all <= 0 || passes(all) {
		return max(0, all)
	}
	return int64(sort.Search(int(all), func(n int) bool { return !passes(int64(n) + 1) }))
}

func isAdmitted(r *refusal) bool       { return r == nil }
func isAdmittedInTime(r *refusal) bool { return r == nil || !r.until.IsZero() }

const drainedPool = "maxUnavailable leaves no room; continues when other pods are ready"

// explain says why a harm holds an action up.
func (p *planner) explain(what action, h harm) (action, string) {
	switch h.kind {
	case unanswered:
		return what, "requests would reach no ready pod; continues when they have somewhere else to go"
	case drained:
		return what, drainedPool
	default:
	}
	i := 0
	for !p.revisions[i].groups.has(h.group) {
		i++
	}
	r, g := &p.revisions[i], &p.world.groups[h.group]
	if h.kind == exposed {
		until := p.revisions[p.stable].Name + " can take the rest"
		if p.switched && r.retiring.Hash != "" {
			until = "its pods have gone"
		}
		return what.lacking(r, 0, 0), fmt.Sprintf("%s would get %s of the traffic and is allowed %s; continues when %s", r.Name, percent(h.share), percent(r.allowed), until)
	}
	needed := g.needs(p.want.Replicas, h.share)
	return what.lacking(r, g.available, needed), fmt.Sprintf("%s would carry %s, which needs %d ready pods, and it has %d; continues when enough are ready",
		r.Name, percent(h.share), needed, g.available)
}

func percent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }
