package traffic

import (
	"hash/fnv"
	"strconv"
	"strings"
	"time"
)

// The record is a list of KEY=FINGERPRINT@TIME, separated by spaces: what was
// observed, and when it was first seen so. Stored records must stay readable.
// A missing entry or a time in the future only restarts a wait.

const routesKey = "routes"

// settling is what the record says about one lane.
type settling struct {
	// seenAt is when the selector is known everywhere, and settleAt when the
	// lane can take traffic. They differ only for a target group.
	seenAt, settleAt time.Time
	// was is what the lane was last seen with.
	was entry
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

type entry struct {
	key, fingerprint string
	since            time.Time
}

// dateChanges sets when the routes and each lane will have settled, and
// brings the record up to date.
func (p *planner) dateChanges(record string) {
	entries := make([]entry, 0, len(p.lanes)+1)
	changed := false
	for i := range p.lanes {
		l := &p.lanes[i]
		e := entry{key: l.ID.key(), fingerprint: p.fingerprint(i)}
		was, known := e.date(record, p.now)
		l.seenAt, l.settleAt, l.was = e.since.Add(p.settle), e.since.Add(p.settle), was
		if l.targetGroup {
			l.settleAt = e.since.Add(p.targetGroupSettle)
		}
		entries = append(entries, e)
		p.plan.RecordDue = p.plan.RecordDue || !known
	}
	if len(p.routers) > 0 {
		e := entry{key: routesKey, fingerprint: p.routesFingerprint()}
		_, known := e.date(record, p.now)
		p.routesSettleAt, changed = e.since.Add(p.routesSettle()), !known
		entries = append(entries, e)
	}
	p.plan.Record = record
	if changed || p.plan.RecordDue || strings.Count(record, "@") != len(entries) {
		p.plan.Record = format(entries)
	}
}

// routesSettle returns how long the slowest router takes.
func (p *planner) routesSettle() time.Duration {
	settle := p.settle
	for i := range p.routers {
		if r := &p.routers[i]; r.Settle > 0 {
			settle = max(settle, r.Settle)
		}
	}
	return settle
}

func (id LaneID) key() string {
	if id.Subset != "" {
		return "subset/" + id.Subset
	}
	return "service/" + id.Service
}

func (p *planner) fingerprint(i int) string {
	l := &p.lanes[i]
	if l.Missing {
		return "-"
	}
	fingerprint := l.Hash
	if l.Hash == "" {
		// A pin that was reverted before anyone saw it may have reached a proxy.
		fingerprint = "*" + l.ResourceVersion
	}
	// Pods register only once a target group is named and selects them, ready.
	switch {
	case !l.targetGroup:
	case l.unregistered || p.live.behind(i) == 0:
		fingerprint += "~"
	case l.Hash == "":
		for j := range p.revisions {
			if p.live.ready[j] > 0 {
				fingerprint += "+" + p.revisions[j].Hash
			}
		}
	}
	return fingerprint
}

// routesFingerprint digests versions and not weights, because a write that
// was reverted before anyone saw it may still have reached a proxy. It changes
// with every edit of a shared router, which is why it alone is not due.
func (p *planner) routesFingerprint() string {
	digest := fnv.New64a()
	for i := range p.routers {
		for _, guard := range p.routers[i].Guards {
			digest.Write([]byte(guard.ResourceVersion))
			digest.Write([]byte{0})
		}
	}
	return strconv.FormatUint(digest.Sum64(), 36)
}

// date sets e.since from the record if that has the same fingerprint, or else
// to now. It returns the entry that the record has.
func (e *entry) date(record string, now time.Time) (was entry, known bool) {
	e.since, was.since = now, now
	for item := range strings.SplitSeq(record, " ") {
		if key, rest, _ := strings.Cut(item, "="); key == e.key {
			fingerprint, seen, _ := strings.Cut(rest, "@")
			since, err := time.Parse(time.RFC3339Nano, seen)
			if was.fingerprint = fingerprint; err == nil && !since.After(now) {
				was.since, known = since, fingerprint == e.fingerprint
			}
			break
		}
	}
	if known {
		e.since = was.since
	}
	return was, known
}

func format(entries []entry) string {
	items := make([]string, len(entries))
	for i, e := range entries {
		items[i] = e.key + "=" + e.fingerprint + "@" + e.since.UTC().Format(time.RFC3339Nano)
	}
	return strings.Join(items, " ")
}

// calmAt returns when every proxy will send traffic as the live objects say,
// leaving aside one lane. A lane that no settled route uses does not matter.
func (p *planner) calmAt(except int) time.Time {
	at := p.routesSettleAt
	for i := range p.lanes {
		if l := &p.lanes[i]; i != except && l.carries() {
			at = later(at, l.settleAt)
		}
	}
	return at
}

// receivesAt returns when a lane may be given more requests, by a weight or by
// a route. urgent says that those requests now reach no pod.
func (p *planner) receivesAt(i int, urgent bool) time.Time {
	l := &p.lanes[i]
	at := l.settleAt
	// A GitOps sync reverts one object after another, so a repair waits until
	// the routes are quiet: this lane may be next.
	if p.want.Repair && l.Role != Stable {
		at = later(at, p.routesSettleAt)
	}
	// A proxy that has an older selector for another lane may send its share to
	// the same pods. Only a stable revision that could take everything has room.
	if !urgent && (l.Role != Stable || p.available(p.stable) < p.needs(p.stable, 1)) {
		for j := range p.lanes {
			if other := &p.lanes[j]; other.steered && other.Role != Stable {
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
