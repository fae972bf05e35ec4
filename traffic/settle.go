package traffic

import "time"

// settling is what the record says about one lane.
type settling struct {
	// seenAt is when the selector is known everywhere, and settleAt when the
	// lane can take traffic. They differ only for a target group.
	seenAt, settleAt time.Time
	// was is what the lane was last seen with.
	was entry
	// trusted says that a retreat need not wait for the lane.
	trusted bool
}

func (s settling) wasPinned() bool {
	was := s.was.fingerprint
	return was != "" && was != "-" && was[0] != '*'
}

// hadRegistered reports whether a target group was last seen with a revision's
// pods, and for long enough.
func (p *planner) hadRegistered(l *lane, revision int) bool {
	return l.was.fingerprint == p.revisions[revision].Hash && !p.now.Before(l.was.since.Add(p.targetGroupSettle))
}

// dateChanges sets when the routes and each lane will have settled.
func (p *planner) dateChanges(record string, unrecorded bool) {
	for i := range p.routers {
		if settle := p.routers[i].Settle; settle > 0 {
			p.settle = max(p.settle, settle)
		}
	}
	// A load balancer goes on sending to the pods that a switch has left.
	if p.switched && p.targetGroups {
		p.settle = max(p.settle, p.targetGroupSettle)
	}
	p.entries = make([]entry, 0, len(p.lanes)+1)
	for i := range p.lanes {
		l := &p.lanes[i]
		e := entry{key: l.ID.key(), fingerprint: p.fingerprint(i)}
		l.was = e.date(record, p.now, func() string { return l.ResourceVersion })
		// A time that does not depend on storing the record lets an abort land without that.
		if j := p.live.selects[i]; j >= 0 && l.was.fingerprint == e.fingerprint+lacksPods && l.was.versions == "" {
			if ready := p.revisions[j].FirstReady; ready.After(l.was.since) && ready.Before(p.now) {
				e.since = ready
			}
		}
		settle := p.settle
		if l.targetGroup {
			settle = p.targetGroupSettle
		}
		if unrecorded {
			e.restart(p.now, settle)
		}
		l.seenAt, l.settleAt, l.trusted = e.since.Add(p.settle), e.since.Add(settle), e.trusted && p.want.Aborted
		p.entries, p.plan.SettledAt = append(p.entries, e), later(p.plan.SettledAt, l.seenAt)
		p.plan.RecordDue = p.plan.RecordDue || !e.known
	}
	if (len(p.routers) > 0 || p.partial) && !p.switched {
		e := entry{key: routesKey, fingerprint: p.routesFingerprint()}
		if e.date(record, p.now, p.routesVersions); unrecorded {
			e.restart(p.now, 0)
		}
		p.routesSettleAt, p.entries = e.since.Add(p.routesSettle()), append(p.entries, e)
		p.plan.SettledAt = later(p.plan.SettledAt, p.routesSettleAt)
	}
}

// routesSettle returns how long the slowest router takes.
func (p *planner) routesSettle() time.Duration {
	settle := p.settle
	for i := range p.routers {
		if p.routers[i].TargetGroups {
			settle = max(settle, p.targetGroupSettle)
		}
	}
	return settle
}

// calmAt returns when every proxy will send traffic as the live objects say,
// leaving aside one lane. A lane that no settled route uses does not matter.
func (p *planner) calmAt(except int) time.Time {
	at := p.routesSettleAt
	for i := range p.lanes {
		if l := &p.lanes[i]; i != except && l.carries() && (!p.pooled || !l.trusted) {
			at = later(at, l.settleAt)
		}
	}
	return at
}

// receivesAt returns when a lane may be given more requests, by a weight or by
// a route. urgent says that those requests now reach no pod.
func (p *planner) receivesAt(i int, urgent bool) time.Time {
	l := &p.lanes[i]
	var at time.Time
	if !l.trusted || !isStable(l) {
		at = l.settleAt
	}
	// A GitOps sync reverts one object after another, so a repair waits until
	// the routes are quiet: this lane may be next.
	if p.want.Repair && l.Role != Stable {
		at = later(at, p.routesSettleAt)
	}
	// A proxy that has an older selector for another lane may send its share to
	// the same pods. Only a stable revision that could take everything has room.
	if !urgent && (l.Role != Stable || !p.stableTakesAll()) {
		for j := range p.lanes {
			if other := &p.lanes[j]; other.steered && other.Role != Stable && (!other.trusted || !isStable(l)) {
				at = later(at, other.seenAt)
			}
		}
	}
	return at
}

// settled reports whether at has come. If not, it adds a wait for doing what.
func (p *planner) settled(at time.Time, what string) bool {
	if p.now.Before(at) {
		p.wait(WaitSettle, at, "waiting for the last change to reach the proxies before "+what)
		return false
	}
	return true
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
