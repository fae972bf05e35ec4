package traffic

import (
	"slices"
	"time"
)

// A load balancer that is no router can send to the pods too: see
// [Picture.TargetGroups]. No lane then says when they have registered, so that
// is counted from when they became ready.

// podsRegister reports whether a ready pod gets some requests only after a time.
func (p *planner) podsRegister() bool {
	return p.targetGroups || slices.ContainsFunc(p.routers, func(r router) bool { return r.TargetGroups })
}

// readySince returns since when a revision has had one of its ready pods. Those
// of a workload served before the rollout did.
func (p *planner) readySince(i int) time.Time {
	if r := &p.revisions[i]; r.Origin == Adopted || !r.FirstReady.IsZero() {
		return r.FirstReady
	}
	return p.now
}

// replacedAt returns when a revision's last pod can go, because another's have
// registered or are further along. It is zero if there is nothing to wait for.
func (p *planner) replacedAt(i int) (at time.Time) {
	if !p.targetGroups || !p.pooled || p.want.Replicas == 0 || p.acceptsOutage() {
		return at
	}
	for j := range p.revisions {
		switch since := p.readySince(j); {
		case j == i || p.live.ready[j] == 0 || p.revisions[j].Origin == Experimental:
		case since.Before(p.readySince(i)):
			return time.Time{}
		case at.IsZero() || since.Add(p.targetGroupSettle).Before(at):
			at = since.Add(p.targetGroupSettle)
		}
	}
	return at
}
