package traffic

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"strconv"
	"strings"
	"time"
)

// The record is a list of KEY=FINGERPRINT@TIME, separated by spaces: what was
// observed, and when it was first seen so. Stored records must stay readable.
// A missing entry or a time in the future only restarts a wait.
//
// A fingerprint holds only what bears on routing, so nobody's annotation
// restarts a wait. But a write of ours that is reverted before any plan sees it
// may still have reached a proxy. So the plan that writes adds !VERSIONS, and
// the entry then counts only while its objects have those resourceVersions.
//
// A retreat does not wait for a lane that is not known to have changed: one that
// is seen for the first time, as in a takeover, or again after [Picture.Unrecorded].
// Its entry has a question mark after the time.

const routesKey = "routes"

// lacksPods ends the fingerprint of a target group that has all but a ready pod.
const lacksPods = "^"

type entry struct {
	key, fingerprint string
	// versions are those before a write that has not been seen yet.
	versions string
	since    time.Time
	// known says that the stored record has this entry.
	known bool
	// trusted says that nothing has been seen to change at since.
	trusted bool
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
	fingerprint := cmp.Or(l.Hash, "*")
	// Pods register only once a target group is named and selects them, ready.
	switch {
	case l.Broken != "", l.unregistered,
		p.live.selects[i] >= 0 && !p.live.reaches(i, p.live.selects[i]),
		l.Hash == "" && p.live.behind(i) == 0 && p.live.total > 0:
		fingerprint += "~"
	case l.targetGroup && p.live.behind(i) == 0:
		fingerprint += lacksPods
	case l.targetGroup && l.Hash == "":
		for j := range p.revisions {
			if p.live.ready[j] > 0 {
				fingerprint += "+" + p.revisions[j].Hash
			}
		}
	}
	return fingerprint
}

// routesFingerprint digests the routes that reach the lanes.
func (p *planner) routesFingerprint() string {
	digest, buffer := fnv.New64a(), make([]byte, 0, 64)
	for f := range p.flows {
		buffer = binary.AppendVarint(binary.AppendVarint(append(buffer[:0], byte(f.route.Kind)), f.route.Foreign), f.route.Reserved)
		for k, weight := range f.weights {
			// A lane that a route does not name makes no difference to it.
			if id := f.router.Lanes[k]; weight != Unnamed {
				buffer = binary.AppendVarint(append(append(buffer, id.Subset...), id.Service...), weight)
			}
		}
		if f.route.Sticky {
			buffer = append(buffer, 's')
		}
		digest.Write(buffer)
	}
	return strconv.FormatUint(digest.Sum64(), 36)
}

func (p *planner) routesVersions() string {
	var versions []string
	for i := range p.routers {
		for _, guard := range p.routers[i].Guards {
			versions = append(versions, guard.ResourceVersion)
		}
	}
	return strings.Join(versions, ",")
}

// date sets e.since from the record if that has the same entry, or else to now.
// It returns the entry that the record has.
func (e *entry) date(record string, now time.Time, versions func() string) (was entry) {
	e.since, was.since, e.trusted = now, now, true
	for item := range strings.SplitSeq(record, " ") {
		if key, rest, _ := strings.Cut(item, "="); key == e.key {
			observed, seen, _ := strings.Cut(rest, "@")
			was.fingerprint, was.versions, _ = strings.Cut(observed, "!")
			seen, was.trusted = strings.CutSuffix(seen, "?")
			if since, err := time.Parse(time.RFC3339Nano, seen); err == nil && !since.After(now) {
				voided := was.versions != "" && was.versions != versions()
				was.since, e.known = since, was.fingerprint == e.fingerprint && !voided
			}
			e.trusted = e.known && was.trusted
			break
		}
	}
	if e.known {
		e.since, e.versions = was.since, was.versions
	}
	return was
}

// restart dates an entry anew after a write that it may not show.
func (e *entry) restart(now time.Time, settle time.Duration) {
	e.trusted = e.trusted || e.known && !now.Before(e.since.Add(settle))
	e.since, e.versions, e.known = now, "", false
}

// record returns the record to store, which says what this plan writes.
func (p *planner) record(picture Picture) string {
	changed := strings.Count(picture.Record, "@") != len(p.entries)
	for i := range p.entries {
		e, versions := &p.entries[i], ""
		switch {
		case e.key == routesKey && p.plan.dependence.routeWrites > 0:
			versions = p.routesVersions()
		case e.key != routesKey && p.lanes[i].written:
			versions = p.lanes[i].ResourceVersion
		}
		if versions != "" && versions != e.versions {
			e.versions, changed, p.plan.RecordDue = versions, true, true
		}
		changed = changed || !e.known
	}
	p.plan.RecordDue = p.plan.RecordDue || changed && p.plan.IsWaiting(WaitSettle)
	if !changed {
		return picture.Record
	}
	items := make([]string, len(p.entries))
	for i, e := range p.entries {
		items[i] = e.key + "=" + strings.TrimSuffix(e.fingerprint+"!"+e.versions, "!") + "@" + e.since.UTC().Format(time.RFC3339Nano)
		if e.trusted && e.key != routesKey {
			items[i] += "?"
		}
	}
	return strings.Join(items, " ")
}
