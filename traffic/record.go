package traffic

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"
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
// A write that can do no harm unseen goes without, and a raise that is waiting gets
// its versions early. Both save a write that would store only the record.

const routesKey = "routes"

type entry struct {
	key, fingerprint string
	// versions are those before a write that has not been seen yet.
	versions string
	since    time.Time
	// known says that the stored record has this entry.
	known bool
	// voided says that the stored entry would count, but its objects have been edited since.
	voided bool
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
	case l.Broken != "", l.targetGroup && (l.unregistered || p.live.behind(i) == 0),
		p.live.selects[i] >= 0 && !p.live.reaches(i, p.live.selects[i]),
		l.Hash == "" && p.live.behind(i) == 0 && p.live.total > 0:
		fingerprint += "~"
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
	e.since, was.since = now, now
	for item := range strings.SplitSeq(record, " ") {
		if key, rest, _ := strings.Cut(item, "="); key == e.key {
			observed, seen, _ := strings.Cut(rest, "@")
			was.fingerprint, was.versions, _ = strings.Cut(observed, "!")
			if since, err := time.Parse(time.RFC3339Nano, seen); err == nil && !since.After(now) {
				e.voided = was.fingerprint == e.fingerprint && was.versions != "" && was.versions != versions()
				was.since, e.known = since, was.fingerprint == e.fingerprint && !e.voided
			}
			break
		}
	}
	if e.known {
		e.since, e.versions = was.since, was.versions
	}
	return was
}

// isHarmlessUnseen reports whether later plans are safe without knowing of this
// one's writes, whatever is wanted by then.
func (p *planner) isHarmlessUnseen() bool {
	stable := p.revisions[p.stable].Hash
	switch p.onlyReceiver() {
	case nothing:
		return false
	case p.stable:
		// The handover after a promotion: every request reaches stable either way.
		return !slices.ContainsFunc(p.lanes, func(l lane) bool { return (l.carries() || !isStable(&l)) && l.Hash != stable })
	default:
		// An idle lane leaves stable, and gets no request before it is seen to.
		return p.plan.dependence.routeWrites == 0 && !slices.ContainsFunc(p.lanes, func(l lane) bool { return l.written && l.Hash != stable })
	}
}

// announceRaise adds the routers' versions to the routes' entry before a raise is
// written. From then on any edit of a router restarts the routes' settle time, so
// the raise must be the only wait. A plan that sees such an edit announces nothing,
// or a router that keeps changing would cost a write for each edit.
func (p *planner) announceRaise() (announced bool) {
	if !p.raiseIsNext || p.moving || p.want.Repair || p.switched || len(p.plan.Waits) != 1 {
		return false
	}
	routes := &p.entries[len(p.entries)-1]
	if routes.voided || routes.versions != "" {
		return false
	}
	routes.versions = p.routesVersions()
	return true
}

// record returns the record to store, which says what this plan writes.
func (p *planner) record(picture Picture) string {
	changed := strings.Count(picture.Record, "@") != len(p.entries)
	exempt := p.isHarmlessUnseen()
	for i := range p.entries {
		e, versions := &p.entries[i], ""
		switch {
		case exempt:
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
	if announced := p.announceRaise(); !announced && !changed {
		return picture.Record
	}
	items := make([]string, len(p.entries))
	for i, e := range p.entries {
		items[i] = e.key + "=" + strings.TrimSuffix(e.fingerprint+"!"+e.versions, "!") + "@" + e.since.UTC().Format(time.RFC3339Nano)
	}
	return strings.Join(items, " ")
}
