package traffic

import (
	"slices"
	"time"
)

// A load balancer that is no router can send to the pods too: see
// [Picture.TargetGroups]. No lane then says when they have registered, so the
// record has an entry for each revision with a ready pod.

const targetsKey = "targets/"

// dateTargets sets when each revision was first seen with a ready pod.
func (p *planner) dateTargets(record string) {
	for i := range p.revisions {
		if r := &p.revisions[i]; p.live.ready[i] > 0 {
			e := entry{key: targetsKey + r.Hash, fingerprint: "ready"}
			e.date(record, p.now, func() string { return "" })
			r.readySince, p.entries = e.since, append(p.entries, e)
			p.plan.RecordDue = p.plan.RecordDue || !e.known
		}
	}
}

// podsRegister reports whether a ready pod gets some requests only after a time.
func (p *planner) podsRegister() bool {
	return p.targetGroups || slices.ContainsFunc(p.routers, func(r router) bool { return r.TargetGroups })
}

// replacedAt returns when a revision's last pod can go, because another's have
// registered or are further along. It is zero if there is nothing to wait for.
func (p *planner) replacedAt(i int) (at time.Time) {
	if !p.targetGroups || !p.pooled || p.want.Replicas == 0 || p.acceptsOutage() {
		return at
	}
	own := p.revisions[i].readySince
	for j := range p.revisions {
		switch since := p.revisions[j].readySince; {
		case j == i || p.live.ready[j] == 0 || p.revisions[j].Origin == Experimental:
		case since.Before(own), since.Equal(own) && j == p.stable && p.want.Aborted:
			return time.Time{}
		case at.IsZero() || since.Add(p.targetGroupSettle).Before(at):
			at = since.Add(p.targetGroupSettle)
		}
	}
	return at
}
